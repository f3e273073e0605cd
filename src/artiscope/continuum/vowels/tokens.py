"""A corpus's tokens with their scores and formants."""

import pandas as pd

from artiscope.corpus.neighbours import neighbouring_phones


def scored_tokens(
    tokens: pd.DataFrame,
    utterances: pd.DataFrame,
    speakers: pd.DataFrame,
    scores: list[pd.DataFrame],
    formants: list[pd.DataFrame],
) -> pd.DataFrame:
    """`set` says whether the models were trained on the token's speaker."""
    owners = utterances[["utterance", "speaker"]].merge(speakers[["speaker", "set"]])
    tokens = tokens[tokens.end > tokens.start]
    columns = ["speaker", "set", "utterance", "token", "phone", "start", "end", "stress", "word", "previous", "next"]
    table = tokens.join(neighbouring_phones(tokens)).merge(owners)[columns]
    for own in scores:
        table = table.merge(own)
    # An empty batch's columns have no types.
    measured = [batch for batch in formants if len(batch)] or formants
    return table.merge(pd.concat(measured), how="left")
