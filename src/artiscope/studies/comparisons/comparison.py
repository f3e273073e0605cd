"""One comparison from start to end: the tokens asked for, each speaker's effects, the tests, and the tables."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.errors import ArtiscopeError
from artiscope.studies.comparisons.caveats import caveats, uneven_losses
from artiscope.studies.comparisons.confounding import may_be_corrected, timings_of
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS, contrasts_of
from artiscope.studies.comparisons.differences import CELL, Design, Tested, Tester
from artiscope.studies.comparisons.means import count_table, mean_table
from artiscope.studies.comparisons.measures import LAG_OF_MEASURE, POSITION, Measurer, Values
from artiscope.studies.comparisons.r_model import TESTED_TOKENS_FILE, r_model, token_table
from artiscope.studies.comparisons.ranges import ranges_differ
from artiscope.studies.comparisons.selection import select
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.shuffles import Shuffling
from artiscope.studies.comparisons.steps import record_steps
from artiscope.studies.comparisons.study import Study
from artiscope.studies.comparisons.words import words_of
from artiscope.support.files import StrPath, write_text
from artiscope.tables import write_table

_CURVE_MEAN_COLUMNS = ["speaker", "level", "phone", "channel", "lag", "mean", "low", "high", "interaction_level", "at"]


class Compared(NamedTuple):
    """The results of a comparison. The tables are those of the workflow, which docs/outputs.md describes."""

    differences: pd.DataFrame  # `speaker` is empty for the group
    effects: pd.DataFrame  # each speaker's part in the group's rows
    counts: pd.DataFrame  # of tokens, by speaker, level and phone
    notes: list[str]
    curves: pd.DataFrame  # the differences in time; empty without `over_time`
    curve_means: pd.DataFrame
    means: pd.DataFrame
    tested_tokens: pd.DataFrame
    model: str  # a script for R

    def save_model(self, folder: StrPath) -> None:
        """Write `model.R`, and the tokens that it reads, into the folder."""
        write_text(Path(folder, "model.R"), self.model)
        write_table(Path(folder, TESTED_TOKENS_FILE), self.tested_tokens)


@contextmanager
def naming(comparison: Comparison) -> Iterator[None]:
    """Add the comparison's name to any stop."""
    try:
        yield
    except ArtiscopeError as error:
        raise ArtiscopeError(f"In the comparison '{comparison.name}', {error}") from None


def prepared(study: Study, comparison: Comparison, seed: int) -> tuple[Measurer, Tester]:
    """What reads the values that the comparison asks for, and what tests them."""
    selection = select(study, comparison)
    contrasts = list(contrasts_of(selection))
    designs = [Design(each, words_of(each), timings_of(each, selection, study)) for each in contrasts]
    is_corrected = bool(study.drift.to_numpy(float).any()) and may_be_corrected(selection, contrasts)
    measurer = Measurer(study, selection, is_corrected, is_scaled=comparison.scale == "speaker")
    return measurer, Tester(selection, designs, Shuffling(comparison.shuffles, comparison.significance, seed))


def compare_levels(study: Study, comparison: Comparison, seed: int) -> Compared:
    """The measures, and then the whole trajectories, which are corrected apart from them."""
    with naming(comparison):
        measurer, tester = prepared(study, comparison, seed)
        selection = measurer.selection
        differences, effects = tested_on_both_scales(measurer, tester, Measurer.measures)
        measures = list(measurer.measures())
        curves = differences[:0]
        curve_means = mean_table(selection, [])
        if comparison.over_time:
            curves, _ = tested_on_both_scales(measurer, tester, Measurer.trajectories)
            curve_means = mean_table(selection, measurer.trajectories())

    record_steps(pd.concat([differences, curves]), measurer, tester.designs)
    notes = (
        selection.notes + caveats(differences, effects, measurer, tester.designs) + uneven_losses(selection, measures)
    )
    return Compared(
        differences=differences,
        effects=effects,
        counts=count_table(study.tokens.phone, selection),
        notes=notes,
        curves=_by_lag(curves, ["speaker", *NAME_COLUMNS]),
        curve_means=_by_lag(curve_means, ["speaker", "level", "interaction_level", "at"])[_CURVE_MEAN_COLUMNS],
        means=mean_table(selection, measures),
        tested_tokens=token_table(study.tokens, tester.designs[-1].contrast, selection, measures),
        model=r_model(differences, tester.designs, selection),
    )


def tested_on_both_scales(
    measurer: Measurer, tester: Tester, read: Callable[[Measurer], Iterable[Values]], *, each_speaker: bool = True
) -> Tested:
    """No one scale suits all groups, so positions that differ between speakers are tested on the other scale too."""
    differences, effects = tester.test(read(measurer), each_speaker=each_speaker)
    between = [design.contrast for design in tester.designs if design.contrast.is_between]
    is_between = differences.term.isin([contrast.names["term"] for contrast in between])
    has_scale = is_between & differences.measure.isin([POSITION, *LAG_OF_MEASURE])
    differences = differences.assign(p_other_scale=np.nan, ranges_differ=False)
    if (has_scale & differences.significant).any():
        keys = ["speaker", *NAME_COLUMNS, *CELL]
        again, _ = tester.test(read(replace(measurer, is_scaled=not measurer.is_scaled)), each_speaker=False)
        again = differences[keys].merge(again, how="left")
        is_reversed = again.difference * differences.difference < 0
        differences["p_other_scale"] = again.p_corrected.mask(is_reversed, 1).where(has_scale)
        differing = {(*each.names.values(), channel) for each in between for channel in ranges_differ(each, measurer)}
        differences["ranges_differ"] = has_scale & differences.set_index([*NAME_COLUMNS, "channel"]).index.isin(
            differing
        )
    return Tested(differences, effects)


def _by_lag(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    table = table.assign(measure=table.measure.map(LAG_OF_MEASURE)).rename(columns={"measure": "lag"})
    return table.sort_values([*keys, "phone", "channel", "lag"], ignore_index=True)
