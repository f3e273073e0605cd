"""A corpus's tokens with their scores and formants."""

import pandas as pd


def scored_tokens(
    tokens: pd.DataFrame,
    utterances: pd.DataFrame,
    speakers: pd.DataFrame,
    scores: list[pd.DataFrame],
    formants: pd.DataFrame,
) -> pd.DataFrame:
    """`set` says whether the models were trained on the token's speaker."""
    owners = utterances[["utterance", "speaker"]].merge(speakers[["speaker", "set"]])
    table = tokens.merge(owners)[["speaker", "set", "utterance", "token", "phone", "start", "end", "word"]]
    for own in scores:
        table = table.merge(own)
    return table.merge(formants, how="left")
