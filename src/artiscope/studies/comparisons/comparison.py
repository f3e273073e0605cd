"""One comparison: every pair of its levels, in each speaker and across the speakers."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.errors import ArtiscopeError, suggestion
from artiscope.studies.comparisons.across_speakers import CELL, paired_tests, unpaired_tests
from artiscope.studies.comparisons.caveats import caveats
from artiscope.studies.comparisons.family import Tests, corrected
from artiscope.studies.comparisons.levels import assign_levels
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.speakers import SpeakerTokens
from artiscope.studies.comparisons.within_speaker import speaker_tests

_DIFFERENCE_COLUMNS = ["speaker", "level", "other", *CELL, "difference", "low", "high", "p_corrected", "significant"]
_DIFFERENCE_COLUMNS += ["confounded", "unit", "n", "other_n", "shuffled"]
_EFFECT_COLUMNS = ["speaker", "level", "other", *CELL, "effect"]


class Compared(NamedTuple):
    differences: pd.DataFrame  # `speaker` is empty for the group
    effects: pd.DataFrame  # each speaker's part in the group's rows
    counts: pd.DataFrame  # of tokens, by speaker, level and phone
    notes: list[str]


class Divided(NamedTuple):
    """The speakers' tokens, divided into levels."""

    names: list[str]
    levels: dict[str, pd.Series]  # for each speaker, each token's level, or empty
    notes: list[str]


def divide(speakers: Sequence[SpeakerTokens], comparison: Comparison) -> Divided:
    """Give each token of each speaker its level."""
    tables = [speaker.tokens.assign(speaker=speaker.name) for speaker in speakers]
    everyone = pd.concat(tables, ignore_index=True)
    try:
        levels = assign_levels(everyone, comparison)
        _require_channels(speakers, comparison.channels)
    except ArtiscopeError as error:
        raise ArtiscopeError(f"In the comparison '{comparison.name}', {error}") from None
    by_speaker = {name: own.reset_index(drop=True) for name, own in levels.of_tokens.groupby(everyone.speaker)}
    return Divided(levels.names, by_speaker, levels.notes)


def compare_levels(speakers: Sequence[SpeakerTokens], divided: Divided, comparison: Comparison, seed: int) -> Compared:
    """The speakers' own rows are corrected as one family, and the group's as another."""
    tokens = {speaker.name: _compared_tokens(speaker, divided.levels[speaker.name]) for speaker in speakers}
    own_family: list[Tests] = []
    group_family: list[Tests] = []
    effects = []
    for names in combinations(divided.names, 2):
        pair = _Pair(*names, comparison, seed)
        in_pair = {name: own[own.level.isin(names)] for name, own in tokens.items()}
        with_both = [speaker for speaker in speakers if in_pair[speaker.name].level.nunique() == 2]
        parts = []
        for speaker in with_both:
            tests = pair.own_tests(speaker, in_pair[speaker.name])
            own_family += tests
            parts += [_effects_of_difference(speaker, each.cells) for each in tests]
        if not with_both:
            parts = [_effects_of_level(speaker, in_pair[speaker.name], comparison) for speaker in speakers]
        if parts and (group := pair.group_tests(table := pd.concat(parts), is_within=bool(with_both))):
            group_family.append(group)
            effects.append(table)

    families = [corrected(family, comparison.significance) for family in (own_family, group_family) if family]
    differences = _joined(families, _DIFFERENCE_COLUMNS).astype({"significant": bool, "confounded": bool})
    counts = _counts(tokens, divided.names)
    notes = divided.notes + caveats(differences, counts, list(tokens), comparison, speakers[0].method.min_tokens)
    if copies := sum((own != "").sum() for own in divided.levels.values()) - counts.tokens.sum():
        notes.append(f"{copies:,} tokens are copies of others in their level, and are not tested a second time.")
    return Compared(differences, _joined(effects, _EFFECT_COLUMNS).drop_duplicates(), counts, notes)


def _require_channels(speakers: Sequence[SpeakerTokens], wanted: list[str]) -> None:
    known = list(dict.fromkeys(channel for speaker in speakers for channel in speaker.positions))
    for channel in wanted:
        if channel.casefold() not in map(str.casefold, known):
            raise ArtiscopeError(f"`channels` has '{channel}', which no speaker has. {suggestion(channel, known)}")


def _positions(speaker: SpeakerTokens, comparison: Comparison) -> pd.DataFrame:
    wanted = [channel.casefold() for channel in comparison.channels or speaker.positions]
    return speaker.positions[[channel for channel in speaker.positions if channel.casefold() in wanted]]


def _compared_tokens(speaker: SpeakerTokens, levels: pd.Series) -> pd.DataFrame:
    """In the order of recording. A recording that is there twice would make a difference look surer than it is."""
    tokens = speaker.tokens[["phone", "utterance", "unit", "order", "start"]]
    tokens = tokens.assign(level=levels, original=speaker.samples.originals)[levels != ""]
    return tokens.sort_values(["order", "unit", "start"]).drop_duplicates(["level", "original", "start"])


@dataclass(frozen=True)
class _Pair:
    level: str
    other: str
    comparison: Comparison
    seed: int

    def own_tests(self, speaker: SpeakerTokens, tokens: pd.DataFrame) -> list[Tests]:
        tokens = tokens.assign(is_first=tokens.level == self.level)
        positions = _positions(speaker, self.comparison)
        tests = speaker_tests(tokens, positions, self.comparison, speaker.method.min_tokens, self._random(speaker.name))
        units = {channel: "own units" if channel in speaker.columns else "mm" for channel in positions}
        return [self._named(each, speaker.name, units) for each in tests]

    def group_tests(self, effects: pd.DataFrame, *, is_within: bool) -> Tests | None:
        effects = effects.dropna(subset="effect")
        units = dict.fromkeys(effects.channel, "grand SD")
        if is_within and effects.speaker.nunique() > 1:
            return self._named(paired_tests(effects, self.comparison, self._random("")), "", units)
        if not is_within and effects.level.nunique() > 1:
            return self._named(unpaired_tests(effects, self.level, self.comparison, self._random("")), "", units)
        return None

    def _random(self, speaker: str) -> np.random.Generator:
        """Shuffles of their own for each speaker and pair, whatever their place in the config."""
        names = (speaker, *sorted([self.level, self.other]))
        return np.random.default_rng([self.seed, *(zlib.crc32(name.encode()) for name in names)])

    def _named(self, tests: Tests, speaker: str, units: dict[str, str]) -> Tests:
        """`units` are those of each channel's position."""
        cells = tests.cells.assign(speaker=speaker, level=self.level, other=self.other)
        cells["unit"] = cells.channel.map(units).where(cells.measure == "position", "log ratio")
        return tests._replace(cells=cells)


def _effects_of_difference(speaker: SpeakerTokens, cells: pd.DataFrame) -> pd.DataFrame:
    """A difference of position in grand standard deviations. A ratio of variances has no unit already."""
    scale = cells.channel.map(speaker.grand.spread).where(cells.measure == "position", 1)
    return cells.assign(effect=cells.difference / scale)


def _effects_of_level(speaker: SpeakerTokens, tokens: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    """For a speaker who is in one level: each phone against that speaker's grand distribution."""
    tokens = tokens[tokens.groupby("phone").phone.transform("size") >= speaker.method.min_tokens]
    positions = _positions(speaker, comparison).loc[tokens.index]
    grand = speaker.grand.loc[positions.columns]
    by_phone = ((positions - grand["mean"]) / grand.spread).rename_axis(columns="channel").groupby(tokens.phone)
    variances = by_phone.var()
    measures = {"position": by_phone.mean().stack(), "spread": np.log(variances.where(variances > 0)).stack()}
    effects = pd.concat(measures, names=["measure"]).rename("effect").reset_index()
    return effects.assign(speaker=speaker.name, level=next(iter(tokens.level), ""), other="")


def _joined(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    return pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)


def _counts(tokens: dict[str, pd.DataFrame], levels: list[str]) -> pd.DataFrame:
    """With a row for every level of each phone that a speaker has in any."""
    rows = []
    for speaker, own in tokens.items():
        counts = own.groupby(["level", "phone"]).size()
        rows += [(speaker, *cell, counts.get(cell, 0)) for cell in product(levels, own.phone.unique())]
    return pd.DataFrame(rows, columns=["speaker", "level", "phone", "tokens"])
