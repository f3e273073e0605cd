"""The tests of one pair of levels: in each speaker, across the speakers, and across the words that they share."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from artiscope.errors import listing
from artiscope.studies.comparisons.across_speakers import paired_tests, unpaired_tests
from artiscope.studies.comparisons.confounding import shared_shifts
from artiscope.studies.comparisons.family import Tests
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.speakers import SpeakerTokens
from artiscope.studies.comparisons.within_speaker import speaker_tests
from artiscope.studies.comparisons.words import words_differ

_NOTABLE_MM = 0.5
_SHOWN_MM = 0.05  # less is 0.0


@dataclass
class Pair:
    level: str
    other: str
    comparison: Comparison
    seed: int
    # For the notes, as "speaker 1.2 mm (TTy)".
    _removed: list[str] = field(default_factory=list)
    _shifted: list[str] = field(default_factory=list)

    def own_tests(self, speaker: SpeakerTokens, tokens: pd.DataFrame) -> list[Tests]:
        """`tokens` are the speaker's in the two levels, in the order of recording."""
        tokens = tokens.assign(is_first=tokens.level == self.level)
        positions = self._positions(speaker)
        units = {channel: "own units" if channel in speaker.columns else "mm" for channel in positions}
        found = speaker_tests(tokens, positions, self.comparison, speaker.method.min_tokens, self._random(speaker.name))
        tests = [self._named(each, speaker.name, units) for each in found]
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
        """For a speaker who is in one level: each phone's place in the grand distribution, and its scatter."""
        tokens = tokens[tokens.groupby("phone").phone.transform("size") >= speaker.method.min_tokens]
        positions = self._positions(speaker).loc[tokens.index].rename_axis(columns="channel")
        grand = speaker.grand.loc[positions.columns]
        means = ((positions - grand["mean"]) / grand.spread).rename_axis(columns="channel").groupby(tokens.phone).mean()
        # In mm: against the grand variance, those who only move less would seem to vary more.
        variances = positions.groupby(tokens.phone).var()
        measures = {"position": means.stack(), "spread": np.log(variances.where(variances > 0)).stack()}
        effects = pd.concat(measures, names=["measure"]).rename("effect").reset_index()
        return effects.assign(speaker=speaker.name, level=next(iter(tokens.level), ""), other="")

    def group_tests(self, effects: pd.DataFrame, *, is_within: bool) -> Tests | None:
        """None unless there are speakers to compare."""
        effects = effects.dropna(subset="effect")
        units = dict.fromkeys(effects.channel, "grand SD")
        if is_within and effects.speaker.nunique() > 1:
            return self._named(paired_tests(effects, self.comparison, self._random("")), "", units)
        if not is_within and effects.level.nunique() > 1:
            return self._named(unpaired_tests(effects, self.level, self.comparison, self._random("")), "", units)
        return None

    def word_tests(self, speakers: Sequence[SpeakerTokens], tokens: dict[str, pd.DataFrame]) -> list[Tests]:
        """Of all speakers' tokens together, for the phones whose words differ. Speakers agree on what a word does."""
        pooled = pd.concat([tokens[speaker.name].assign(speaker=speaker.name) for speaker in speakers])
        units = pooled.groupby(["speaker", "unit"]).ngroup()
        pooled = pooled.assign(is_first=pooled.level == self.level, unit=units, utterance=units)
        is_within = pooled.groupby("speaker").is_first.nunique().max() > 1
        pooled = pooled.reset_index(drop=True).groupby("phone", sort=False).filter(words_differ)
        if pooled.empty:
            return []
        by_speaker = [self._standardised(speaker, tokens[speaker.name], by_phone=is_within) for speaker in speakers]
        # A speaker who lacks a channel adds nothing to either level there.
        positions = pd.concat(by_speaker, ignore_index=True).loc[pooled.index]
        positions = positions.fillna(positions.groupby(pooled.phone).transform("mean")).fillna(0)
        tests = speaker_tests(pooled, positions, self.comparison, 2, self._random(" words"))
        return [self._named(each, "", dict.fromkeys(positions, "grand SD")) for each in tests]

    def notes(self) -> list[str]:
        """On drift, once the speakers have been tested."""
        sentences = []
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

    def _positions(self, speaker: SpeakerTokens) -> pd.DataFrame:
        wanted = [channel.casefold() for channel in self.comparison.channels or speaker.positions]
        return speaker.positions[[channel for channel in speaker.positions if channel.casefold() in wanted]]

    def _standardised(self, speaker: SpeakerTokens, tokens: pd.DataFrame, *, by_phone: bool) -> pd.DataFrame:
        positions = self._positions(speaker).loc[tokens.index]
        grand = speaker.grand.loc[positions.columns]
        centres = positions.groupby(tokens.phone).transform("mean") if by_phone else grand["mean"]
        return (positions - centres) / grand.spread

    def _random(self, speaker: str) -> np.random.Generator:
        """Shuffles of their own for each speaker and pair, whatever their place in the config."""
        names = (speaker, *sorted([self.level, self.other]))
        return np.random.default_rng([self.seed, *(zlib.crc32(name.encode()) for name in names)])

    def _named(self, tests: Tests, speaker: str, units: dict[str, str]) -> Tests:
        """`units` are those of each channel's position."""
        cells = tests.cells.assign(speaker=speaker, level=self.level, other=self.other)
        cells["unit"] = cells.channel.map(units).where(cells.measure == "position", "log ratio")
        return tests._replace(cells=cells)


def _largest(speaker: SpeakerTokens, sizes: pd.Series) -> str:
    channel = sizes.abs().idxmax()
    return f"{abs(sizes[channel]):.1f}{'' if channel in speaker.columns else ' mm'} ({channel} of {speaker.name})"
