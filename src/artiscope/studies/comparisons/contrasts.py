"""What a comparison tests: a contrast for each pair of levels, and for each pair of the interaction's levels too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import NamedTuple

import numpy as np

from artiscope.english import joined
from artiscope.errors import ArtiscopeError
from artiscope.studies.comparisons.regression import Groups, fit
from artiscope.studies.comparisons.selection import Keys, Selection
from artiscope.studies.comparisons.terms import NO_PAIR, Pair, Term

NAME_COLUMNS = ["term", "level", "other", "interaction_level", "interaction_other"]


class Factor(NamedTuple):
    """A term as regressors for a contrast's tokens. A tested term has one."""

    term: Term
    columns: list[np.ndarray]
    is_within: bool  # whether it varies within speakers
    is_tested: bool = False


class Regressors(NamedTuple):
    tested: np.ndarray  # the product of the tested factors; ones if there are none
    others: list[np.ndarray]


@dataclass(frozen=True)
class Contrast:
    """Arrays have a value for each of the contrast's tokens."""

    names: dict[str, str]  # under `NAME_COLUMNS`
    rows: np.ndarray  # the tokens' rows in the study
    keys: Keys
    factors: list[Factor]
    covariates: list[Factor]
    is_interaction: bool

    @property
    def is_within(self) -> bool:
        """Whether each speaker has an effect of their own, rather than only a level."""
        return any(factor.is_within for factor in self.factors if factor.is_tested)

    @property
    def is_between(self) -> bool:
        """Whether speakers are set against each other."""
        return any(not factor.is_within for factor in self.factors if factor.is_tested)

    @property
    def title(self) -> str:
        """The contrast in words, to begin a note."""
        return title_of(*self.names.values())

    @cached_property
    def sets(self) -> Groups:
        """The tokens of each speaker's cells, which are fitted apart."""
        return Groups(self.keys.speaker, self.keys.cell)

    @cached_property
    def speakers(self) -> Groups:
        """The tokens of each speaker."""
        return Groups(self.keys.speaker)

    @cached_property
    def within(self) -> Regressors:
        """The regressors of the first stage, without the covariates."""
        return self._products([factor for factor in self.factors if factor.is_within])

    @cached_property
    def between(self) -> Regressors:
        """The regressors of the second stage, with a value for each speaker."""
        tested, others = self._products([factor for factor in self.factors if not factor.is_within])
        # Where each speaker is their own control, a speaker's age explains nothing away.
        if self.is_between:
            others = [np.ones(len(self.rows)), *others, *self.covariate_columns(is_within=False)]
        firsts = self.speakers.firsts
        return Regressors(tested[firsts], [column[firsts] for column in others])

    @cached_property
    def whole(self) -> Regressors:
        """The regressors of both stages together, for tests over words."""
        tested, others = self._products([factor for factor in self.factors if factor.is_tested])
        untested = [factor for factor in (*self.factors, *self.covariates) if not factor.is_tested]
        return Regressors(tested, others + [column for factor in untested for column in factor.columns])

    def covariate_columns(self, *, is_within: bool) -> list[np.ndarray]:
        """The regressors of the covariates that vary within speakers, or of those that do not."""
        return [column for factor in self.covariates if factor.is_within == is_within for column in factor.columns]

    def _products(self, factors: Sequence[Factor]) -> Regressors:
        ones = np.ones(len(self.rows))
        tested = [place for place, factor in enumerate(factors) if factor.is_tested]
        others = []
        for size in range(1, len(factors) + 1):
            for places in combinations(range(len(factors)), size):
                if list(places) != tested:
                    choices = product(*(factors[place].columns for place in places))
                    others += [prod(columns, start=ones) for columns in choices]
        return Regressors(prod((factors[place].columns[0] for place in tested), start=ones), others)


def title_of(term: str, level: str, other: str, interaction_level: str, interaction_other: str) -> str:
    """A contrast in words, from the columns that name it."""
    by, _, interaction = term.partition(":")
    title = f"{level} minus {other}" if level else f"slope over {by}"
    if interaction_level:
        return f"{title}, in {interaction_level} less in {interaction_other}"
    return f"{title}, for each unit of {interaction}" if interaction else title


def contrasts_of(selection: Selection) -> Iterator[Contrast]:
    """Those of the main term, and then those of the interaction."""
    for pair in selection.by.pairs:
        yield _contrast(selection, [pair])
    if selection.interaction:
        for pairs in product(selection.by.pairs, selection.interaction.pairs):
            yield _contrast(selection, pairs)


def _contrast(selection: Selection, pairs: Sequence[Pair]) -> Contrast:
    """`pairs` are for the first of the terms, or for both."""
    tested = [term.contrast(pair) for term, pair in zip(selection.terms, pairs, strict=False)]
    rows = np.flatnonzero(selection.is_chosen & ~np.isnan(sum(tested)))
    keys = selection.keys.of(rows)
    speakers = Groups(keys.speaker)

    def factor(term: Term, columns: list[np.ndarray], *, is_tested: bool = False) -> Factor:
        is_within = any(selection.varies_within_speakers(column) for column in columns)
        columns = [column[rows] for column in columns]
        if not term.levels:
            columns = [column - speakers.means(column).mean() for column in columns]
        return Factor(term, columns, is_within, is_tested)

    factors = [factor(term, [column], is_tested=True) for term, column in zip(selection.terms, tested, strict=False)]
    term_name = ":".join(each.term.column for each in factors)
    factors += [factor(term, term.regressors()) for term in selection.terms[len(pairs) :]]
    covariates = [factor(term, term.regressors()) for term in selection.covariates]
    first, second = [*pairs, NO_PAIR][:2]
    names = dict(zip(NAME_COLUMNS, [term_name, *first, *second], strict=True))
    contrast = Contrast(names, rows, keys, factors, covariates, is_interaction=len(pairs) > 1)
    _require_estimable(contrast)
    return contrast


def _require_estimable(contrast: Contrast) -> None:
    """Stop if nothing is left of the tested term once the others are allowed for, and name those that do it."""
    if len(contrast.factors) == 1 and not contrast.covariates:
        return
    everyone = Groups(0 * contrast.rows)
    groups = contrast.speakers if contrast.is_within else everyone

    def is_determined(factors: list[Factor], covariates: Sequence[Factor]) -> bool:
        tested, others = contrast._products(factors)
        others += [column for factor in covariates for column in factor.columns]
        return not len(tested) or not fit(tested[:, None], tested, others, everyone, groups).information.any()

    if not len(contrast.rows) or is_determined(contrast.factors, []):
        columns = joined(factor.term.column for factor in contrast.factors)
        raise ArtiscopeError(
            f"{columns} cannot be told apart, because some of their combinations have no tokens. Choose `levels` "
            "that all occur together, or take out the `interaction`."
        )
    if is_determined(contrast.factors, contrast.covariates):
        alone = [each for each in contrast.covariates if is_determined(contrast.factors, [each])]
        columns = joined(factor.term.column for factor in alone or contrast.covariates)
        raise ArtiscopeError(
            f"{contrast.names['term']} is determined by {columns} in `adjust_for`, so its own effect cannot be "
            "fitted. Take that out of `adjust_for`."
        )
