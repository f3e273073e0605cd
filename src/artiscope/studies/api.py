"""A study from a DataFrame with a row for each token, for notebooks. docs/library.md has examples."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from pydantic import ValidationError

from artiscope.corpus.settings import SpellingSettings
from artiscope.corpus.spelling import Spelling
from artiscope.ema.samples import Samples
from artiscope.errors import ArtiscopeError
from artiscope.phonetics.channels import Channel
from artiscope.roles.estimation import estimate
from artiscope.roles.settings import Roles
from artiscope.studies.coarticulation.slopes import (
    Surroundings,
    analysed_means,
    coarticulation_table,
    vowel_coarticulation_table,
)
from artiscope.studies.comparisons.comparison import Compared, compare_levels, naming
from artiscope.studies.comparisons.level_roles import joined_roles, level_roles, token_levels
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.study import Study
from artiscope.studies.tokens.context import CONTEXT_COLUMNS, with_context
from artiscope.studies.user_tables import require_columns, study_of
from artiscope.support.settings import Settings

Kind = TypeVar("Kind", bound=Settings)


def add_context(segments: pd.DataFrame, *, silence: Sequence[str] = ()) -> pd.DataFrame:
    """Give each token its duration, its speech rate and its neighbours.

    Args:
        segments: A row for every labelled segment, pauses included, with `utterance`, `phone`, `start` and `end`. The
            columns `speaker` and `class` are used if they are there.
        silence: Further labels that mean a pause.

    Returns:
        The rows that are speech, with the new columns as in `summary/tokens.tsv`.
    """
    require_columns(segments, ["utterance", "phone", "start", "end"])
    spelling = Spelling(SpellingSettings(silence=list(silence)))
    table = segments.reset_index(drop=True)
    phones = table.phone.fillna("").astype(str)
    recordings = table.groupby([key for key in ("speaker", "utterance") if key in table], dropna=False).ngroup()
    kinds = np.select(
        [phones.map(spelling.is_silence), phones.map(spelling.is_ignored)], ["silence", "ignored"], "speech"
    )
    plain = table[["start", "end"]].assign(utterance=recordings, unit=recordings, phone=phones, kind=kinds)
    plain["class"] = table["class"].fillna("") if "class" in table else ""
    tokens = with_context(plain.sort_values(["utterance", "start"]), is_labelled_throughout=True).sort_index()
    added = {column: tokens[column].to_numpy() for column in ("duration", "rate", *CONTEXT_COLUMNS)}
    return segments.iloc[tokens.index].assign(**added)


def measure_coarticulation(
    tokens: pd.DataFrame, channels: Sequence[str], *, vowels_only: bool = False, seed: int = 0, **roles: Any
) -> pd.DataFrame:
    """Measure how far each phone gives way to its neighbours.

    Args:
        tokens: A row for each token, with `utterance`, `phone`, `previous`, `next` and the channels.
        channels: The columns that hold positions.
        vowels_only: Whether to use only the tokens between two vowels.
        seed: Of the resamples.
        roles: Keys of the config's `roles` section, such as `min_tokens`.

    Returns:
        The workflow's `coarticulation.tsv` or `vowel_coarticulation.tsv`, with a column for the speaker.
    """
    require_columns(tokens, ["previous", "next"])
    method = _checked(Roles, roles)
    study = study_of(tokens, channels)
    tables = {}
    for speaker, samples, rows in _samples(study):
        own = study.tokens.loc[rows].assign(unit=samples.units).reset_index(drop=True)
        around = Surroundings.of(samples, own, analysed_means(samples), method, seed)
        tables[speaker] = vowel_coarticulation_table(around) if vowels_only else coarticulation_table(around)
    return pd.concat(tables, names=["speaker"]).reset_index("speaker").reset_index(drop=True)


def compare(
    tokens: pd.DataFrame,
    channels: Sequence[str],
    by: str,
    *,
    trajectories: pd.DataFrame | None = None,
    seed: int = 0,
    **settings: Any,
) -> Compared:
    """Test the differences between the levels of a column, or the slope over it.

    Args:
        tokens: A row for each token, with `utterance`, `phone` and the channels, as in `summary/tokens.tsv`. The
            columns `speaker`, `word`, `unit`, `order` and those of the drift are used if they are there.
        channels: The columns that hold positions. There may be none, if `measures` names other columns.
        by: The column to compare by.
        trajectories: A row for each `token` and `point` from 0 to 1, with the channels, as in `trajectories.tsv`. With
            several speakers it needs `speaker` too. `over_time`, `sampling_point` and `sti` are read from it.
        seed: Of the shuffles.
        settings: Further keys of a comparison, such as `interaction`, `adjust_for` and `measures`.

    Returns:
        The tables that the workflow writes for a comparison, its notes, and its script for R.

    Raises:
        ArtiscopeError: If a column is missing, or the model cannot be fitted. The message names the columns.
    """
    comparison, _ = _comparison(by, settings)
    return compare_levels(study_of(tokens, channels, trajectories), comparison, seed)


def roles_by_level(
    tokens: pd.DataFrame,
    channels: Sequence[str],
    by: str,
    *,
    dimension: int = 1,
    threshold: float = 1.7,
    **settings: Any,
) -> pd.DataFrame:
    """Find the roles in each level of a column.

    Args:
        tokens: A row for each token, as for `compare`.
        channels: The columns that hold positions.
        by: The column whose values are the levels.
        dimension: 1 for single channels, or 2 or 3 for whole sensors.
        threshold: The divergence above which an articulator is critical.
        settings: Further keys of a comparison, or of the config's `roles` section.

    Returns:
        A comparison's `roles.tsv`.

    Raises:
        ArtiscopeError: If `by` is a number and no `levels` are given.
    """
    comparison, method = _comparison(by, settings | {"dimensions": [dimension], "thresholds": [threshold]})
    study = study_of(tokens, channels)
    with naming(comparison):
        levels = token_levels(study, comparison)
        if levels.cat.categories.empty:
            raise ArtiscopeError(f"{by} is a number, and roles need levels. Give `levels` with a `min` or `max` each.")
    tables = []
    for speaker, samples, rows in _samples(study):
        tables += level_roles(speaker, samples, levels[rows], estimate(samples, dimension, method), threshold)
    return joined_roles(tables)


def _comparison(by: str, settings: Mapping[str, Any]) -> tuple[Comparison, Roles]:
    own = {key: value for key, value in settings.items() if key in Comparison.model_fields}
    rest = {key: value for key, value in settings.items() if key not in own}
    return _checked(Comparison, {"name": "notebook", "by": by} | own), _checked(Roles, rest)


def _checked(kind: type[Kind], settings: Mapping[str, Any]) -> Kind:
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        raise ArtiscopeError(str(error)) from None


def _samples(study: Study) -> Iterator[tuple[str, Samples, np.ndarray]]:
    """Each speaker's positions without the drift, and the study's row of each."""
    for speaker, own in study.tokens.groupby("speaker", sort=False):
        positions = (study.positions - study.drift).loc[own.index].dropna(axis=1, how="all")
        units = own.groupby(["utterance", "unit"], sort=False).ngroup().to_numpy()
        channels = [Channel.named(channel) for channel in positions]
        samples = Samples.of(positions.to_numpy(), own.phone, channels, units, list(own.phone.unique()))
        yield speaker, samples, own.index.to_numpy()[samples.tokens.astype(int)]
