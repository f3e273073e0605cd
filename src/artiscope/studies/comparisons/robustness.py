"""A comparison repeated under each choice that it depends on, and whether its findings held."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd

from artiscope.studies.comparisons.confounding import may_be_corrected
from artiscope.studies.comparisons.differences import Tester
from artiscope.studies.comparisons.measures import Measurer
from artiscope.studies.comparisons.study import Study
from artiscope.studies.comparisons.testing import ROW_KEYS, prepared, tested_measures
from artiscope.studies.comparisons.values import SAMPLED, Values
from artiscope.studies.sensitivity.changes import drift_change, other_points

WITHOUT = "without "
CORRECTABLE = "positions that may be corrected for drift"
_FEWEST_TO_LEAVE_ONE_OUT = 3
# Given what the measures are made from, the study under each other choice of an earlier stage, with its name.
OtherStudies = Callable[[Collection[str]], Iterable[tuple[str, Study]]]


@dataclass(frozen=True)
class _WithoutSpeaker(Measurer):
    """The values that another has measured already, less one speaker's."""

    whole: Measurer
    speaker: int

    def measures(self) -> list[Values]:
        return list(map(self._without, self.whole.measures()))

    def amplitudes_with_lost(self) -> Iterator[Values]:
        return map(self._without, self.whole.amplitudes_with_lost())

    def _without(self, values: Values) -> Values:
        is_theirs = self.selection.keys.speaker == self.speaker
        return values._replace(table=np.where(is_theirs[:, None], np.nan, values.table))


def changed_differences(measurer: Measurer, tester: Tester, others: OtherStudies) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each change's name and differences. Without one speaker, only the group's are tested again."""
    study, comparison, seed = measurer.study, measurer.selection.comparison, measurer.seed
    sources = {values.source for values in measurer.measures()}
    if SAMPLED in sources and may_be_corrected(measurer.selection, [design.contrast for design in tester.designs]):
        sources.add(CORRECTABLE)

    for change, other in others(sources):
        yield change, tested_measures(*prepared(other, comparison, seed))[0].differences
    if CORRECTABLE in sources and measurer.is_corrected:
        yield drift_change(is_on=False), tested_measures(replace(measurer, is_corrected=False), tester)[0].differences
    if SAMPLED in sources and study.tracks:
        usual = study.sampling_point if comparison.sampling_point is None else comparison.sampling_point
        for change, point in other_points(usual).items():
            moved = replace(measurer.selection, comparison=comparison.model_copy(update={"sampling_point": point}))
            yield change, tested_measures(replace(measurer, selection=moved), tester)[0].differences

    selection = measurer.selection
    speakers = np.unique(selection.keys.speaker[selection.is_chosen])
    for speaker in speakers if len(speakers) >= _FEWEST_TO_LEAVE_ONE_OUT else []:
        own = {field.name: getattr(measurer, field.name) for field in fields(measurer)}
        fewer = _WithoutSpeaker(**own, whole=measurer, speaker=speaker)
        yield WITHOUT + selection.speakers[speaker], tested_measures(fewer, tester, each_speaker=False)[0].differences


def with_verdicts(differences: pd.DataFrame, robustness: pd.DataFrame) -> pd.DataFrame:
    """With the number of `changes` under which each row was tested, and those that a finding `fails_under`."""
    both = robustness.merge(differences[[*ROW_KEYS, "difference", "significant"]].reset_index(), on=ROW_KEYS)
    is_tested = both.p_corrected.notna()
    is_reversed = both.difference_x * both.difference_y <= 0
    does_fail = both.significant_y & (is_reversed | (is_tested & ~both.significant_x.astype(bool)))
    return differences.assign(
        changes=is_tested.groupby(both["index"]).sum().reindex(differences.index, fill_value=0).astype(int),
        fails_under=both[does_fail].groupby("index").change.agg("; ".join).reindex(differences.index, fill_value=""),
    )
