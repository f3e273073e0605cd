"""The tests of one pair of levels: in each speaker, across the speakers, and across the words that they share."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from artiscope.english import listing
from artiscope.studies.comparisons.across_speakers import CELL, paired_tests, unpaired_tests
from artiscope.studies.comparisons.confounding import shared_shifts
from artiscope.studies.comparisons.family import Tests
from artiscope.studies.comparisons.quantities import SPREAD, chosen_positions, grand_frame, units_of
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.speakers import SpeakerTokens
from artiscope.studies.comparisons.within_speaker import speaker_tests
from artiscope.studies.comparisons.words import words_differ

_NOTABLE_MM = 0.5
_SHOWN_MM = 0.05  # less is 0.0
_UNEVEN_LOSS = 0.2
# One of the functions of `quantities`.
Quantity = Callable[[SpeakerTokens, pd.Index, Comparison], pd.DataFrame]


@dataclass
class Pair:
    level: str
    other: str
    comparison: Comparison
    seed: int
    read: Quantity
    # For the notes, as "speaker 1.2 mm (TTy)".
    _removed: list[str] = field(default_factory=list)
    _shifted: list[str] = field(default_factory=list)
    _lost: list[str] = field(default_factory=list)

    def own_tests(self, speaker: SpeakerTokens, tokens: pd.DataFrame) -> list[Tests]:
        """`tokens` are the speaker's in the two levels, in the order of recording."""
        tokens = tokens.assign(is_first=tokens.level == self.level)
        positions = chosen_positions(speaker, self.comparison)
        values = self.read(speaker, tokens.index, self.comparison)
        found = speaker_tests(tokens, values, self.comparison, speaker.method.min_tokens, self._random(speaker.name))
        tests = [self._named(each, speaker.name, speaker.columns) for each in found]
        self._lost += _uneven_losses(speaker, tokens, values)
        is_in_blocks = any(each.cells.confounded.any() for each in tests)

        in_mm = speaker.removed.drop(columns=speaker.columns, errors="ignore")
        if not in_mm.empty:
            removed = in_mm.loc[tokens.unit].groupby(tokens.is_first.to_numpy()).mean().diff().iloc[-1]
            if removed.abs().max() >= (_SHOWN_MM if is_in_blocks else _NOTABLE_MM):
                self._removed.append(_largest(speaker, removed))
        if not (speaker.is_order_stated or is_in_blocks) and len(shifts := shared_shifts(tokens, positions)):
            self._shifted.append(_largest(speaker, shifts))
            # Which block came first is unknown, so the speakers cannot be shown to be counterbalanced.
            return [each._replace(cells=each.cells.assign(confounded=True, earlier=1)) for each in tests]
        return tests

    def effects_of_level(self, speaker: SpeakerTokens, tokens: pd.DataFrame) -> pd.DataFrame:
        """For a speaker who is in one level: each phone's mean, or for spread its log variance."""
        by_phone = self._standardised(speaker, tokens).groupby(tokens.phone)
        effects = by_phone.mean()
        # Spread stays in mm: against the grand variance, those who only move less would seem to vary more.
        is_spread = effects.columns.get_level_values("measure") == SPREAD
        effects.loc[:, is_spread] = np.log(by_phone.var().loc[:, is_spread].where(lambda variances: variances > 0))
        effects = effects.where(by_phone.count() >= speaker.method.min_tokens)
        cells = effects.melt(value_name="effect", ignore_index=False).dropna().reset_index()
        return cells.assign(speaker=speaker.name, level=next(iter(tokens.level), ""), other="")

    def group_tests(self, effects: pd.DataFrame, columns: Sequence[str], *, is_within: bool) -> list[Tests]:
        """None unless there are speakers to compare. `columns` are the channels that are not known to be in mm."""
        effects = effects.dropna(subset="effect")
        tests: Iterable[Tests] = ()
        if is_within and effects.speaker.nunique() > 1:
            tests = paired_tests(effects, self.comparison, self._random(""))
        elif not is_within and effects.level.nunique() > 1:
            tests = unpaired_tests(effects, self.level, self.comparison, self._random(""))
        return [self._named(each, "", columns) for each in tests]

    def word_tests(self, speakers: Sequence[SpeakerTokens], tokens: dict[str, pd.DataFrame]) -> list[Tests]:
        """Of all speakers' tokens together, for the phones whose words differ. Speakers agree on what a word does."""
        pooled = pd.concat([tokens[speaker.name].assign(speaker=speaker.name) for speaker in speakers])
        units = pooled.groupby(["speaker", "unit"]).ngroup()
        pooled = pooled.assign(is_first=pooled.level == self.level, unit=units, utterance=units)
        is_within = pooled.groupby("speaker").is_first.nunique().max() > 1
        pooled = pooled.rename_axis("row").reset_index().groupby("phone", sort=False).filter(words_differ)
        if pooled.empty:
            return []
        parts = []
        for speaker in speakers:
            own = pooled[pooled.speaker == speaker.name]
            values = self._standardised(speaker, own.set_index("row")).set_axis(own.index)
            parts.append(values - values.groupby(own.phone).transform("mean") if is_within else values)
        tests = speaker_tests(pooled, pd.concat(parts), self.comparison, 2, self._random(" words"))
        return [self._named(each, "", ()) for each in tests]

    def notes(self) -> list[str]:
        """On lost tokens and drift, once the speakers have been tested."""
        sentences = []
        if self._lost:
            sentences.append(
                "One level has lost many more tokens than the other, so those that are left may not be typical. "
                f"Measured in each level: {listing(self._lost, 8)}."
            )
        if self._removed:
            sentences.append(
                "Drift correction removed a difference that all phones share, which may have been real: up to "
                f"{listing(self._removed, 100)}."
            )
        if self._shifted:
            sentences.append(
                f"Nearly all phones differ alike, by up to {listing(self._shifted, 100)}. Drift does that to levels "
                "that are recorded in blocks, and the order of recording was only assumed, so these differences are "
                "marked as confounded. To settle it, add `order` to the metadata."
            )
        return [f"{self.level} against {self.other}. {sentence}" for sentence in sentences]

    def _standardised(self, speaker: SpeakerTokens, tokens: pd.DataFrame) -> pd.DataFrame:
        values = self.read(speaker, tokens.index, self.comparison)
        zeros, units = grand_frame(speaker, values.columns.to_frame(False))
        return (values - zeros) / units

    def _random(self, speaker: str) -> np.random.Generator:
        """Shuffles of their own for each speaker and pair, whatever their place in the config."""
        names = (speaker, *sorted([self.level, self.other]))
        return np.random.default_rng([self.seed, *(zlib.crc32(name.encode()) for name in names)])

    def _named(self, tests: Tests, speaker: str, columns: Sequence[str]) -> Tests:
        units = units_of(tests.cells, columns, is_group=not speaker)
        return tests._replace(cells=tests.cells.assign(speaker=speaker, level=self.level, other=self.other, unit=units))


def _uneven_losses(speaker: SpeakerTokens, tokens: pd.DataFrame, values: pd.DataFrame) -> list[str]:
    """For each phone and channel, the measure whose share of known values differs most between the levels, if much."""
    known = values.notna().loc[:, values.isna().any()]
    if known.empty:
        return []
    by_level = known.groupby([tokens.is_first, tokens.phone])
    shares = by_level.mean().where(by_level.size() >= speaker.method.min_tokens, axis=0)
    cells = shares.melt(ignore_index=False).reset_index().pivot(index=CELL, columns="is_first", values="value")
    cells = cells.assign(gap=(cells[True] - cells[False]).abs())
    uneven = cells[cells.gap > _UNEVEN_LOSS].sort_values("gap", ascending=False).groupby(CELL[:2]).head(1)
    return [
        f"{row[True]:.0%} and {row[False]:.0%} for [{phone}] {channel} {measure} of {speaker.name}"
        for (phone, channel, measure), row in uneven.iterrows()
    ]


def _largest(speaker: SpeakerTokens, sizes: pd.Series) -> str:
    channel = sizes.abs().idxmax()
    return f"{abs(sizes[channel]):.1f}{'' if channel in speaker.columns else ' mm'} ({channel} of {speaker.name})"
