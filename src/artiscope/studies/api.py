"""A study from a DataFrame with a row for each token, for notebooks. docs/library.md has examples."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from pydantic import ValidationError

from artiscope.corpus.settings import SpellingSettings
from artiscope.corpus.spelling import Spelling
from artiscope.ema.samples import Samples
from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError
from artiscope.gestures.names import GESTURE_MEASURES
from artiscope.phonetics.channels import Channel
from artiscope.roles.estimation import estimate
from artiscope.roles.settings import Roles
from artiscope.studies.coarticulation.slopes import (
    Surroundings,
    analysed_means,
    coarticulation_table,
    vowel_coarticulation_table,
)
from artiscope.studies.comparisons.comparison import Compared, compare_levels, divide
from artiscope.studies.comparisons.level_roles import level_roles
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.speakers import SpeakerTokens
from artiscope.studies.tokens.context import CONTEXT_COLUMNS, with_context
from artiscope.support.settings import Settings

_ONLY_SPEAKER = "speaker"
Kind = TypeVar("Kind", bound=Settings)


def add_context(segments: pd.DataFrame, *, silence: Sequence[str] = ()) -> pd.DataFrame:
    """The rows that are speech, with `duration`, `rate` and the neighbours, as in `summary/tokens.tsv`.

    `segments` has every labelled segment, with `utterance`, `phone`, `start`, `end`, and perhaps `speaker` and
    `class`. `silence` names more labels for pauses.
    """
    _require(segments, ["utterance", "phone", "start", "end"])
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
    """`coarticulation.tsv` or `vowel_coarticulation.tsv`, with the speaker. `tokens` needs `previous` and `next`."""
    _require(tokens, ["previous", "next"])
    tables = {}
    for speaker in _speakers(tokens, channels, _checked(Roles, roles)):
        means = analysed_means(speaker.samples)
        around = Surroundings.of(speaker.samples, speaker.tokens, means, speaker.method, seed)
        tables[speaker.name] = vowel_coarticulation_table(around) if vowels_only else coarticulation_table(around)
    return pd.concat(tables, names=["speaker"]).reset_index("speaker").reset_index(drop=True)


def compare(tokens: pd.DataFrame, channels: Sequence[str], by: str, *, seed: int = 0, **settings: Any) -> Compared:
    """A comparison's tests. `settings` are further keys of a comparison, or of the config's `roles` section."""
    comparison, method = _comparison(by, settings)
    speakers = _speakers(tokens, channels, method)
    return compare_levels(speakers, divide(speakers, comparison), comparison, seed)


def roles_by_level(
    tokens: pd.DataFrame,
    channels: Sequence[str],
    by: str,
    *,
    dimension: int = 1,
    threshold: float = 1.7,
    **settings: Any,
) -> pd.DataFrame:
    """A comparison's `roles.tsv`. `settings` are as for `compare`."""
    comparison, method = _comparison(by, settings | {"dimensions": [dimension], "thresholds": [threshold]})
    speakers = _speakers(tokens, channels, method)
    divided = divide(speakers, comparison)
    tables = []
    for speaker in speakers:
        tables += level_roles(speaker, divided, estimate(speaker.samples, dimension, method), threshold)
    return pd.concat(tables, ignore_index=True)


def _comparison(by: str, settings: Mapping[str, Any]) -> tuple[Comparison, Roles]:
    own = {key: value for key, value in settings.items() if key in Comparison.model_fields}
    rest = {key: value for key, value in settings.items() if key not in own}
    return _checked(Comparison, {"name": "notebook", "by": by} | own), _checked(Roles, rest)


def _checked(kind: type[Kind], settings: Mapping[str, Any]) -> Kind:
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        raise ArtiscopeError(str(error)) from None


def _require(table: pd.DataFrame, columns: Sequence[str]) -> None:
    for column in columns:
        if column not in table:
            hint = suggestion(column, [str(each) for each in table])
            raise ArtiscopeError(f"The table has no column '{column}'. {hint}")


def _speakers(tokens: pd.DataFrame, channels: Sequence[str], method: Roles) -> list[SpeakerTokens]:
    """Without `unit`, `order` and `start`, each utterance is a unit and the rows are in the order of recording."""
    _require(tokens, ["utterance", "phone", *channels])
    tokens = tokens.reset_index(drop=True)
    is_order_stated = "order" in tokens
    defaults = {"speaker": _ONLY_SPEAKER, "unit": 0, "start": tokens.index, "order": pd.factorize(tokens.utterance)[0]}
    tokens = tokens.assign(**{column: value for column, value in defaults.items() if column not in tokens})
    for column in ("speaker", "utterance", "phone"):
        if tokens[column].isna().any():
            raise ArtiscopeError(f"Some rows have no {column}. If a label is NA, read the table with na_values=[''].")
    speakers = []
    for name, own in tokens.astype({"speaker": str, "phone": str}).groupby("speaker", sort=False):
        present = [channel for channel in channels if own[channel].notna().any()]
        units = own.groupby(["utterance", "unit"], sort=False).ngroup()
        order = list(own.phone.unique())
        named = [Channel.named(channel) for channel in present]
        samples = Samples.of(own[present].to_numpy(float), own.phone, named, units.to_numpy(), order)
        table = own.assign(unit=units).iloc[samples.tokens.astype(int)].reset_index(drop=True)
        speakers.append(
            SpeakerTokens(name, table, samples, method, present, is_order_stated, gestures=_gestures(table))
        )
    return speakers


def _gestures(tokens: pd.DataFrame) -> pd.DataFrame:
    """The gestures' measures under their articulators, if the table names those."""
    measures = [measure for measure in GESTURE_MEASURES if measure in tokens]
    if "articulator" not in tokens or not measures:
        return pd.DataFrame()
    named = tokens[tokens.articulator.fillna("") != ""]
    return named.pivot(columns="articulator", values=measures).reindex(tokens.index).astype(float)
