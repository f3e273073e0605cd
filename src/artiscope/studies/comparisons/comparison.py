"""One comparison from start to end: the tokens asked for, each speaker's effects, the tests, and the tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from artiscope.errors import ArtiscopeError
from artiscope.studies.comparisons.caveats import caveats
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS
from artiscope.studies.comparisons.losses import uneven_losses
from artiscope.studies.comparisons.means import count_table, mean_table
from artiscope.studies.comparisons.measures import LAG_OF_MEASURE, POINT_OF_MEASURE, Measurer
from artiscope.studies.comparisons.r_model import TESTED_TOKENS_FILE, r_model, token_table
from artiscope.studies.comparisons.robustness import OtherStudies, changed_differences, with_verdicts
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.steps import record_steps
from artiscope.studies.comparisons.study import Study
from artiscope.studies.comparisons.testing import prepared, tested_measures, with_other_scale
from artiscope.support.files import StrPath, write_text
from artiscope.tables import write_table

_INTERNAL = ["error", "freedom"]
_CURVE_MEAN_COLUMNS = [
    "speaker",
    "level",
    "phone",
    "channel",
    "lag",
    "mean",
    "low",
    "high",
    "interaction_level",
    "at",
    "point",
]


class Compared(NamedTuple):
    """The results of a comparison. The tables are those that the workflow writes.

    Attributes:
        differences: Each tested difference or slope. Its `speaker` is empty for the group.
        effects: Each speaker's part in the group's rows.
        counts: The tokens, by speaker, level and phone.
        notes: What was left out or assumed, in sentences.
        curves: The differences in time. It is empty without `over_time`.
        curve_means: Each level's mean trajectory, likewise.
        means: Each level's mean, with its interval.
        tested_tokens: The tokens that `model` reads.
        model: A script for R that fits the matching mixed model.
        robustness: The differences under each other choice. It is empty without `robustness`.
    """

    differences: pd.DataFrame
    effects: pd.DataFrame
    counts: pd.DataFrame
    notes: list[str]
    curves: pd.DataFrame
    curve_means: pd.DataFrame
    means: pd.DataFrame
    tested_tokens: pd.DataFrame
    model: str
    robustness: pd.DataFrame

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


def compare_levels(study: Study, comparison: Comparison, seed: int, others: OtherStudies = lambda _: ()) -> Compared:
    """The measures, and then the whole trajectories, which are corrected apart from them."""
    with naming(comparison):
        measurer, tester = prepared(study, comparison, seed)
        selection = measurer.selection
        measures = measurer.measures()
        (differences, effects), withheld = tested_measures(measurer, tester)
        differences = with_other_scale(differences, measurer, tester, Measurer.measures).drop(columns=_INTERNAL)
        curves = tester.test(measurer.trajectories() if comparison.over_time else []).differences
        curves = with_other_scale(curves, measurer, tester, Measurer.trajectories).drop(columns=_INTERNAL)
        curve_means = mean_table(selection, measurer.trajectories() if comparison.over_time else [])
        changed = changed_differences(measurer, tester, others) if comparison.robustness else ()
        tables = [table.assign(change=change) for change, table in changed] or [differences[:0].assign(change="")]
        robustness = pd.concat(tables, ignore_index=True)
        differences = with_verdicts(differences, robustness)

    record_steps(pd.concat([differences, curves]), measurer, tester.designs)
    notes = selection.notes + caveats(differences, effects, measurer, tester.designs)
    notes += uneven_losses(selection, measures) + withheld
    return Compared(
        differences=differences,
        effects=effects,
        counts=count_table(study.tokens.phone, selection),
        notes=notes,
        curves=_by_lag(curves, ["speaker", *NAME_COLUMNS]),
        curve_means=_by_lag(curve_means, ["speaker", "level", "interaction_level", "at"])[_CURVE_MEAN_COLUMNS],
        means=mean_table(selection, measures),
        tested_tokens=token_table(study.tokens, tester.designs[-1].contrast, selection, measures),
        model=r_model(differences, tester.designs, selection, measures),
        robustness=robustness.reindex(columns=["change", *differences.columns]),
    )


def _by_lag(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    table = table.assign(measure=table.measure.map(LAG_OF_MEASURE), point=table.measure.map(POINT_OF_MEASURE))
    table = table.rename(columns={"measure": "lag"})
    return table.sort_values([*keys, "phone", "channel", "lag", "point"], ignore_index=True)
