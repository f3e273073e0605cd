"""The first step of a comparison: the tokens that it asks for, and their terms."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.corpus.metadata import column_name
from artiscope.english import listing
from artiscope.errors import ArtiscopeError
from artiscope.studies.comparisons.columns import as_text, column_of, meeting
from artiscope.studies.comparisons.regression import Groups
from artiscope.studies.comparisons.settings import Comparison, Condition
from artiscope.studies.comparisons.study import Study
from artiscope.studies.comparisons.terms import Term, covariate, require_comparable, tested_term

PROMPTS = ("text", "prompt")
# To compare single values of these is to ask about just those words or sounds.
_WHAT_WAS_SAID = ("word", *PROMPTS, "utterance", "previous", "next", "previous_vowel", "next_vowel")
_SAME_DECIMALS = 6


class Keys(NamedTuple):
    """What each token belongs to, as numbers."""

    speaker: np.ndarray
    cell: np.ndarray  # the phone that its results are given for; one for all tokens if the phones are pooled
    phone: np.ndarray  # one for all tokens if the phones are what is compared
    word: np.ndarray  # a word has another number in each of those phones
    utterance: np.ndarray
    unit: np.ndarray  # in the order of recording

    def of(self, rows: np.ndarray) -> "Keys":
        """The keys of some of the tokens."""
        return Keys(*(key[rows] for key in self))


@dataclass(frozen=True)
class Selection:
    """Arrays have a value for every token of the study, whether it is chosen or not."""

    comparison: Comparison
    by: Term
    interaction: Term | None
    covariates: list[Term]
    is_chosen: np.ndarray
    keys: Keys
    speakers: list[str]  # the names of `keys.speaker`
    cells: list[str]  # and of `keys.cell`
    words: np.ndarray  # as text; empty where nothing is known of them
    notes: list[str]

    @property
    def terms(self) -> list[Term]:
        """Those that are tested."""
        return [self.by, self.interaction] if self.interaction else [self.by]

    def level_names(self, terms: list[Term]) -> list[str]:
        """Each token's levels of those terms, as one text."""
        return [", ".join(labels) for _, *labels in zip(self.is_chosen, *(term.labels for term in terms), strict=True)]

    def varies_within_speakers(self, values: np.ndarray) -> bool:
        """Whether any speaker's chosen tokens differ in these values."""
        rows = self.is_chosen & ~np.isnan(values)
        speakers = Groups(self.keys.speaker[rows])
        return bool((values[rows] != values[rows][speakers.firsts][speakers.codes]).any())


def select(study: Study, comparison: Comparison) -> Selection:
    """Read the comparison's terms from the table of tokens, and note which tokens are left out and why."""
    notes = list(study.notes)
    is_chosen = meets_where(study, comparison)
    if comparison.phones:
        is_chosen &= meeting(as_text(study.tokens.phone), Condition(one_of=comparison.phones), "phones")
    if not is_chosen.any():
        raise ArtiscopeError("no token meets all of `where` and `phones`. Loosen one of them.")
    if not is_chosen.all():
        notes.append(f"{(~is_chosen).sum():,} tokens are left out by `where` or `phones`.")

    by = tested_term(column_of(study, comparison.by, "by"), is_chosen, comparison.levels, is_slope=comparison.slope)
    terms = [by]
    for given, levels in comparison.interaction.items():
        terms.append(tested_term(column_of(study, given, "interaction"), is_chosen, levels, is_slope=False))
    for term in terms:
        is_chosen = _with_value(study, term, is_chosen, notes)
    covariates = [covariate(column_of(study, given, "adjust_for"), is_chosen) for given in comparison.adjust_for]
    for term in covariates:
        is_chosen = _with_value(study, term, is_chosen, notes)
    for term in terms:
        require_comparable(term, is_chosen)
    if len(copies := _copies(study, terms, is_chosen)):
        notes.append(f"{len(copies):,} tokens are copies of others in their level, and are not tested a second time.")
        is_chosen[copies] = False

    tokens = study.tokens
    speakers, speaker_names = pd.factorize(tokens.speaker)
    phones, phone_names = pd.factorize(tokens.phone)
    words = _words(tokens, phones, comparison)
    is_pooled = comparison.pool or any(term.column == "phone" for term in terms)
    cells = 0 * phones if is_pooled else phones
    if by.column == "phone":
        phones = 0 * phones
    utterances = Groups(speakers, pd.factorize(tokens.utterance)[0]).codes
    orders, units = (pd.factorize(tokens[column], sort=True)[0] for column in ("order", "unit"))
    keys = Keys(
        speaker=speakers,
        cell=cells,
        phone=phones,
        word=Groups(phones, pd.factorize(words)[0]).codes,
        utterance=utterances,
        unit=Groups(speakers, orders, utterances, units).codes,
    )
    interaction = terms[1] if comparison.interaction else None
    cell_names = [""] if is_pooled else list(phone_names)
    return Selection(
        comparison, by, interaction, covariates, is_chosen, keys, list(speaker_names), cell_names, words, notes
    )


def meets_where(study: Study, comparison: Comparison) -> np.ndarray:
    """For each token."""
    is_wanted = np.ones(len(study.tokens), bool)
    for given, condition in comparison.where.items():
        is_wanted &= meeting(column_of(study, given, "where"), condition, "where")
    return is_wanted


def _with_value(study: Study, term: Term, is_chosen: np.ndarray, notes: list[str]) -> np.ndarray:
    """The chosen tokens that have a value of the term. The others are added to the notes."""
    is_lost = is_chosen & np.isnan(term.values)
    if is_lost.any():
        counts = as_text(study.tokens[term.column])[is_lost].value_counts()
        counted = listing((f"{value or 'empty'} ({count:,})" for value, count in counts.items()), 12)
        fault = "is in no level" if term.levels else "is no number"
        notes.append(f"{is_lost.sum():,} tokens are left out, because their {term.column} {fault}: {counted}.")
    return is_chosen & ~is_lost


def _copies(study: Study, terms: list[Term], is_chosen: np.ndarray) -> np.ndarray:
    """The rows of tokens that repeat another. A recording that is there twice would make a difference look surer."""
    tokens = study.tokens[["speaker", "phone", "start"]][is_chosen]
    rows = tokens.index[tokens.duplicated(keep=False)]
    positions = study.positions.loc[rows].dropna(how="all").round(_SAME_DECIMALS)
    if positions.empty:
        return np.array([], int)
    rows = positions.index
    levels = pd.DataFrame(np.column_stack([term.values[rows] for term in terms]), rows)
    described = pd.concat([tokens.loc[rows], positions, levels], axis=1, ignore_index=True)
    return rows[described.duplicated()].to_numpy()


def _words(tokens: pd.DataFrame, phones: np.ndarray, comparison: Comparison) -> np.ndarray:
    """Each token's word. Without one, its two neighbours stand in, or its prompt if those never change."""
    nothing = np.full(len(tokens), "", object)

    def text(column: str) -> np.ndarray:
        return as_text(tokens[column]).to_numpy() if column in tokens else nothing

    are_single = all(len(level.one_of or ()) == 1 for level in comparison.levels.values())
    if column_name(comparison.by) in _WHAT_WAS_SAID and are_single:
        return nothing
    neighbours = text("previous") + " _ " + text("next")
    contexts = Groups(phones, pd.factorize(neighbours)[0])
    do_change = np.bincount(phones[contexts.firsts])[phones] > 1
    prompts = text(next((column for column in PROMPTS if column in tokens), ""))
    words = np.array([word.casefold() for word in text("word")], object)
    return np.where(words != "", words, np.where(do_change, neighbours, prompts))
