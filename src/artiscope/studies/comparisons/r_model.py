"""The mixed model that matches a comparison, as a script for R, and the table of tokens that the script reads."""

import json
from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template

import numpy as np
import pandas as pd

from artiscope.studies.comparisons.contrasts import NAME_COLUMNS, Contrast
from artiscope.studies.comparisons.design import Design
from artiscope.studies.comparisons.measures import SPREAD
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.terms import Term
from artiscope.studies.comparisons.values import Values

TESTED_TOKENS_FILE = "tested_tokens.tsv"


def token_table(
    tokens: pd.DataFrame, contrast: Contrast, selection: Selection, measures: Iterable[Values]
) -> pd.DataFrame:
    """The chosen tokens, with the values that were tested. Spread and measures of a whole speaker are no token's."""
    table = {name: tokens[name] for name in ("speaker", "utterance", "phone")}
    table["word"] = selection.words
    for name, term in _named_terms(selection).items():
        table[name] = term.labels if term.levels else term.values
    # Positions are set against other speakers' unless every term varies within speakers.
    is_centred = not all(factor.is_within for factor in contrast.factors)
    for values in measures:
        if values.pieces:
            continue
        centres = np.nan_to_num(values.centres[selection.keys.speaker]) if is_centred else 0
        for column, own in zip(values.columns, (values.table - centres).T, strict=True):
            if column.measure != SPREAD:
                table[_value_column(column.measure, column.channel)] = own
    return pd.DataFrame(table)[selection.is_chosen].reset_index(drop=True)


def r_model(
    differences: pd.DataFrame, designs: Sequence[Design], selection: Selection, measures: Iterable[Values]
) -> str:
    """The script is set to the clearest cell of the last term, which is the group's if there is a group."""
    of_tokens = [values.columns[0].measure for values in measures if not values.pieces]
    rows = differences[differences.measure.isin(of_tokens) & (differences.measure != SPREAD)]
    if rows.empty:
        return "# No difference here is of values that tokens have. Each speaker's values are in means.tsv.\n"
    ranks = rows.assign(
        is_own=rows.speaker != "",
        is_main=rows.term != rows.term.iloc[-1],
        size=-rows.difference.abs() / rows.detectable,
    )
    row = ranks.sort_values(["is_own", "is_main", "p_corrected", "size"]).iloc[0]
    contrast = next(each.contrast for each in designs if list(each.contrast.names.values()) == list(row[NAME_COLUMNS]))
    terms = _named_terms(selection)
    tested = list(terms)[: len(contrast.factors)]
    within = [name for name, factor in zip(tested, contrast.factors, strict=True) if factor.is_within]
    fixed = " + ".join([" * ".join(tested), *list(terms)[len(tested) :]])
    pairs = {"by": [row.level, row.other], "interaction": [row.interaction_level, row.interaction_other]}
    script = Template(files(__package__).joinpath("model.R").read_text(encoding="utf-8"))
    return script.substitute(
        file=_quoted(TESTED_TOKENS_FILE),
        phone=_quoted(row.phone),
        column=_quoted(_value_column(row.measure, row.channel)),
        speaker=_quoted(row.speaker),
        pairs=_listed(f"{name} = c({_listed(map(_quoted, pair))})" for name, pair in pairs.items() if pair[0]),
        meanings=_listed(f"{name} = {_quoted(term.column)}" for name, term in terms.items()),
        numbers=_listed(_quoted(name) for name, term in terms.items() if not term.levels),
        fixed=_quoted(fixed),
        by_speaker=_quoted(" * ".join(within) or "1"),
        has_phone_items="FALSE" if selection.by.column == "phone" else "TRUE",
    )


def _named_terms(selection: Selection) -> dict[str, Term]:
    """Users' names for their columns may be anything, so the formula has names of our own."""
    terms = dict(zip(("by", "interaction"), selection.terms, strict=False))
    return terms | {f"adjust_{number}": term for number, term in enumerate(selection.covariates, 1)}


def _value_column(measure: str, channel: str) -> str:
    return f"{measure} of {channel or 'token'}"


def _quoted(text: str) -> str:
    """JSON's escapes are R's too."""
    return json.dumps(text, ensure_ascii=False)


def _listed(items: Iterable[str]) -> str:
    return ", ".join(items)
