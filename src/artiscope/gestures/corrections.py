"""Landmarks that a user has corrected. They go to the token that lies at their time, whatever its number is now."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from artiscope.ema.timeline import FRAME_RATE
from artiscope.errors import FileError
from artiscope.formats.records import Segment
from artiscope.formats.tiers import segment_at
from artiscope.gestures.choice import BY_CONFIG, BY_LIPS, BY_TABLE, Chooser
from artiscope.gestures.constrictions import Constriction
from artiscope.gestures.finding import LIMITS, without_unusable_halves
from artiscope.gestures.names import HALVES, LANDMARKS, ORAL
from artiscope.gestures.saved import SAME_SECONDS, SavedFile, SavedGesture, read_saved

BY_SAVED_TIER = "a corrected TextGrid"
# In seconds: by how much a saved plateau may miss its label, beyond the slack of one that is found.
_LARGEST_GAP = 0.1
# And how far from its label a point may be moved: one of a plateau, and any other.
_PLATEAU_REACH = 0.25
_REACH = 0.75
# What a match costs, in seconds of such a gap. The number decides only between tokens that are about as near.
_OTHER_PHONE = 0.1
_OTHER_NUMBER = 0.02
_OFF_CENTRE = 0.1
_IMPOSSIBLE = 1e6


@dataclass(frozen=True)
class Corrector:
    chooser: Chooser
    constrictions: list[Constriction]
    analysed: Collection[str]  # the names of the tokens whose gestures are written for Praat

    def corrected(self, gestures: pd.DataFrame, folder: str) -> tuple[pd.DataFrame, list[Constriction]]:
        """The gestures with the saved landmarks, and the constrictions that only those need."""
        given = gestures[["articulator", *LANDMARKS]].copy()
        further: dict[tuple[str, str], Constriction] = {}
        by_utterance = gestures.groupby("utterance").indices
        for file in read_saved(Path(folder), list(by_utterance)):
            own = gestures.iloc[by_utterance[file.utterance]]
            given.loc[own.index[self._were_written(file, own)], list(LANDMARKS)] = np.nan
            for saved, row in zip(file.gestures, _matches(file, own), strict=True):
                found = own.loc[row]
                self._require_within_reach(file, saved, found)
                given.loc[row, list(LANDMARKS)] = saved.times
                if found.articulator.casefold() != saved.tier:
                    constriction = further[found.phone, saved.tier] = self._of_tier(file, found.phone, saved.tier)
                    given.loc[row, "articulator"] = constriction.articulator
        return _with_given(gestures, given), list(further.values())

    def _were_written(self, file: SavedFile, gestures: pd.DataFrame) -> list[bool]:
        """Whether each gesture was written to the file. Only then does a lack of points remove it."""
        with_points = {(saved.phone, saved.tier) for saved in file.gestures}
        answers = []
        for gesture in gestures.itertuples():
            tier = gesture.articulator.casefold()
            middle = (gesture.start + gesture.end) / 2
            if file.searched is None:
                was_searched = (gesture.phone, tier) in with_points or self._was_always(gesture.phone, gesture.kind)
            else:
                interval = segment_at(file.searched, middle)
                was_searched = interval is not None and tier in interval.label.casefold().split()
            is_new = _is_newly_labelled(Segment(gesture.start, gesture.end, gesture.phone), file.labels)
            answers.append(tier in file.tiers and gesture.token in self.analysed and was_searched and not is_new)
        return answers

    def _was_always(self, phone: str, kind: str) -> bool:
        """For a file without the tier `searched`, which was written when the roles chose where the place now does."""
        own = next(each for each in self.constrictions if (each.phone, each.kind) == (phone, kind))
        if kind != ORAL or own.chosen_by in (BY_CONFIG, BY_LIPS, BY_TABLE):
            return True
        return self.chooser.by_roles(phone).articulator == own.articulator

    def _of_tier(self, file: SavedFile, phone: str, tier: str) -> Constriction:
        if constriction := self.chooser.named(phone, tier, BY_SAVED_TIER):
            return constriction
        raise FileError(
            file.path, f"the tier {tier.upper()} is named after no sensor or channel", "Rename or remove it."
        )

    def _require_within_reach(self, file: SavedFile, saved: SavedGesture, found: pd.Series) -> None:
        signals = self.chooser.signals
        take = signals.utterances.index(file.utterance)
        first = signals.first_frames[take] / FRAME_RATE
        last = first + (np.diff(signals.bounds)[take] - 1) / FRAME_RATE
        times = saved.times.dropna()
        distances = np.maximum(found.start - times, times - found.end)
        is_as_found = (times - found[times.index].astype(float)).abs() < SAME_SECONDS
        # Beside a half that is not measured, the maximum may lie far into a pause.
        of_plateau = ["target", "release"] + ["maximum"] * ("target" in times and "release" in times)
        reaches = pd.Series(np.where(times.index.isin(of_plateau), _PLATEAU_REACH, _REACH), times.index)
        is_far = (distances > reaches) & ~is_as_found
        for landmark, time in times[is_far | ~times.between(first, last)].items():
            raise FileError(
                file.path,
                f"the {landmark} of {saved.name}, at {time:.3f} s, cannot be that token's: it lies outside the "
                f"tracks, or over {reaches[landmark]:g} s from the label at {found.start:.3f} to {found.end:.3f} s",
                "Move or remove it.",
            )


def _is_newly_labelled(token: Segment, labels: list[Segment]) -> bool:
    """A token whose boundaries have moved, or whose label is spelt otherwise, is the same token still."""
    earlier = segment_at(labels, (token.start + token.end) / 2)
    if earlier is None:
        return bool(labels)
    has_moved = max(abs(earlier.start - token.start), abs(earlier.end - token.end)) > SAME_SECONDS
    return has_moved and earlier.label != token.label


def _matches(file: SavedFile, gestures: pd.DataFrame) -> pd.Index:
    """The row of each of the file's gestures. No two get the same, and together they lie as near as they can."""
    numbers = gestures.token.astype(str).str.rpartition("_")[2].to_numpy()
    phones, kinds, tiers = (
        each.to_numpy() for each in (gestures.phone, gestures.kind, gestures.articulator.str.casefold())
    )
    starts, ends = gestures.start.to_numpy(), gestures.end.to_numpy()
    slacks = np.array([LIMITS[kind].slack_seconds for kind in kinds])
    velum = set(tiers[kinds != ORAL])
    # The further columns let every gesture go without a token.
    costs = np.full((len(file.gestures), len(gestures) + len(file.gestures)), _IMPOSSIBLE)
    for own_costs, saved in zip(costs, file.gestures, strict=True):
        first, last = saved.plateau
        gaps = (np.maximum(starts - last, first - ends) - slacks).clip(0)
        has_moved = (phones == saved.phone) & (kinds == ORAL) & (saved.tier not in velum)
        is_possible = ((tiers == saved.tier) | has_moved) & (gaps <= _LARGEST_GAP)
        cost = gaps + _OFF_CENTRE * np.abs(starts + ends - first - last) / 2
        cost += _OTHER_PHONE * (phones != saved.phone) + _OTHER_NUMBER * (numbers != saved.number)
        own_costs[: len(gestures)] = np.where(is_possible, cost, _IMPOSSIBLE)
    _, places = linear_sum_assignment(costs)
    for saved, own_costs, place in zip(file.gestures, costs, places, strict=True):
        if own_costs[place] == _IMPOSSIBLE:
            raise FileError(
                file.path,
                f"the landmarks of {saved.name}, at {saved.plateau[0]:.3f} s, match no token: the labels have no such "
                "consonant there, or other points belong to it",
                "Move or remove them, or correct the labels.",
            )
    return gestures.index[places]


def _with_given(gestures: pd.DataFrame, given: pd.DataFrame) -> pd.DataFrame:
    found, times = (table[list(LANDMARKS)].to_numpy(float) for table in (gestures, given))
    is_same = (np.abs(times - found) < SAME_SECONDS) | (np.isnan(times) & np.isnan(found))
    corrected = gestures.assign(**pd.DataFrame(np.where(is_same, found, times), gestures.index, LANDMARKS))
    corrected["corrected"] = ~is_same.all(axis=1)
    corrected["articulator"] = given.articulator
    for half, (first, _, last) in HALVES.items():
        reasons = corrected[f"{half}_reason"].replace("", "removed in Praat")
        reasons = reasons.mask(given.articulator != gestures.articulator, "removed in Praat")
        corrected[f"{half}_reason"] = reasons.mask(corrected[[first, last]].notna().all(axis=1), "")
    return without_unusable_halves(corrected)
