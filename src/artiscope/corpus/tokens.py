"""The table of tokens: one row for each labelled segment, pauses included."""

from bisect import bisect_right

import pandas as pd

from artiscope.config import Filter
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.recordings import passes, warn_of_idle_patterns
from artiscope.corpus.spelling import Spelling
from artiscope.corpus.utterances import Utterance
from artiscope.formats.records import Segment

# `kind` is speech, silence or ignored. `reason` says why a token that is not silence cannot be used.
_COLUMNS = ["token", "utterance", "phone", "start", "end", "word", "kind", "reason"]


def token_table(utterances: list[Utterance], spelling: Spelling) -> pd.DataFrame:
    """A token is named by its utterance and its number there, so it keeps its name whatever else is left out."""
    rows = []
    for utterance in utterances:
        words = sorted(utterance.words or [])
        for number, (start, end, phone) in enumerate(utterance.phones, 1):
            if spelling.is_silence(phone):
                kind, reason = "silence", ""
            elif spelling.is_ignored(phone):
                kind, reason = "ignored", "marks noise or unknown speech (`ignore`)"
            else:
                kind, reason = "speech", "" if end > start else "no duration"
            word = _word_at(words, (start + end) / 2)
            rows.append((f"{utterance.name}_{number}", utterance.name, phone, start, end, word, kind, reason))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _word_at(words: list[Segment], time: float) -> str:
    index = bisect_right(words, time, key=lambda word: word.start) - 1
    return words[index].label if index >= 0 and time < words[index].end else ""


def with_word_filter(tokens: pd.DataFrame, rule: Filter, ledger: Ledger) -> pd.DataFrame:
    spoken = tokens.kind != "silence"
    words = list(tokens.word[spoken].unique())
    warn_of_idle_patterns("words", rule, words, ledger)
    unwanted = tokens.word.isin([word for word in words if not passes([word], rule)])
    return tokens.assign(reason=tokens.reason.mask(spoken & unwanted, "left out by the `words` setting"))
