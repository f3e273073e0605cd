"""From a study and a comparison to the table of differences, with the further tests that some findings must pass."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from artiscope.gestures.names import MEASURED, OF_GESTURE
from artiscope.studies.comparisons.confounding import may_be_corrected
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS
from artiscope.studies.comparisons.design import designs_of
from artiscope.studies.comparisons.differences import CELL, Tested, Tester
from artiscope.studies.comparisons.losses import with_lost, withheld_note
from artiscope.studies.comparisons.measures import LAG_OF_MEASURE, POSITION, Measurer
from artiscope.studies.comparisons.ranges import ranges_differ
from artiscope.studies.comparisons.selection import select
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.shuffles import Shuffling
from artiscope.studies.comparisons.study import Study
from artiscope.studies.comparisons.values import Values

ROW_KEYS = ["speaker", *NAME_COLUMNS, *CELL]
# The test with the lost gestures takes only the estimates and their errors.
_SHUFFLES_FOR_ESTIMATES = 20


def prepared(study: Study, comparison: Comparison, seed: int) -> tuple[Measurer, Tester]:
    """What reads the values that the comparison asks for, and what tests them."""
    selection = select(study, comparison)
    designs = designs_of(selection, study)
    has_drift = bool(study.drift.to_numpy(float).any())
    is_corrected = has_drift and may_be_corrected(selection, [design.contrast for design in designs])
    measurer = Measurer(study, selection, is_corrected, comparison.scale == "speaker", seed)
    return measurer, Tester(selection, designs, Shuffling(comparison.shuffles, comparison.significance, seed))


def tested_measures(measurer: Measurer, tester: Tester, *, each_speaker: bool = True) -> tuple[Tested, list[str]]:
    """The tests of the comparison's `measures`, and any note on findings that lost gestures have taken back."""
    differences, effects = tester.test(measurer.measures(), each_speaker=each_speaker)
    quick = replace(tester, shuffling=tester.shuffling._replace(shuffles=_SHUFFLES_FOR_ESTIMATES))
    again, _ = quick.test(measurer.amplitudes_with_lost(), each_speaker=each_speaker)
    name = MEASURED if MEASURED in measurer.study.gestures else MEASURED + OF_GESTURE
    checked = with_lost(differences, again, name, tester.shuffling.significance)
    return Tested(checked, effects), withheld_note(differences, checked)


def with_other_scale(
    differences: pd.DataFrame, measurer: Measurer, tester: Tester, read: Callable[[Measurer], Iterable[Values]]
) -> pd.DataFrame:
    """No one scale suits all groups, so positions that differ between speakers are tested on the other scale too."""
    between = [design.contrast for design in tester.designs if design.contrast.is_between]
    is_between = differences.term.isin([contrast.names["term"] for contrast in between])
    has_scale = is_between & differences.measure.isin([POSITION, *LAG_OF_MEASURE])
    differences = differences.assign(p_other_scale=np.nan, ranges_differ=False)
    if (has_scale & differences.significant).any() and not measurer.study.is_audio:
        again, _ = tester.test(read(replace(measurer, is_scaled=not measurer.is_scaled)), each_speaker=False)
        again = differences[ROW_KEYS].merge(again, how="left")
        is_reversed = again.difference * differences.difference < 0
        differences["p_other_scale"] = again.p_corrected.mask(is_reversed, 1).where(has_scale)
        differing = {(*each.names.values(), channel) for each in between for channel in ranges_differ(each, measurer)}
        do_differ = differences.set_index([*NAME_COLUMNS, "channel"]).index.isin(differing)
        differences["ranges_differ"] = has_scale & do_differ
    return differences
