"""The table of tokens: one row for each labelled segment, pauses included."""

from collections import defaultdict

import pandas as pd

from artiscope.corpus.ledger import Ledger
from artiscope.corpus.recordings import passes, warn_of_idle_patterns
from artiscope.corpus.settings import Filter
from artiscope.corpus.utterances import Utterance
from artiscope.formats.records import Segment
from artiscope.formats.tiers import segment_at

# `kind` is speech, silence or ignored. `reason` says why a token that is not silence cannot be used.
_COLUMNS = ["token", "utterance", "phone", "start", "end", "stress", "word", "word_position", "kind", "reason", "tone"]
# By whether a token is the first of its word, and the last.
_POSITIONS = {(True, False): "initial", (False, False): "medial", (False, True): "final", (True, True): "only"}


def token_table(utterances: list[Utterance]) -> pd.DataFrame:
    """A token is named by its utterance and its number there, so it keeps its name whatever else is left out."""
    rows = []
    for utterance in utterances:
        spelling = utterance.spelling
        words = sorted(utterance.words or [])
        own_words = [segment_at(words, (phone.start + phone.end) / 2) for phone in utterance.phones]
        is_spoken = [not spelling.is_silence(phone.label) for phone in utterance.phones]
        positions = _word_positions(own_words, is_spoken)
        for index, (start, end, phone) in enumerate(utterance.phones):
            if not is_spoken[index]:
                kind = "silence"
                reason = ""
            elif spelling.is_ignored(phone):
                kind = "ignored"
                reason = "marks noise or unknown speech (`ignore`)"
            else:
                kind = "speech"
                reason = "" if end > start else "no duration"
            word = own_words[index]
            in_word = (word.label if word else "", positions.get(index, ""))
            token = f"{utterance.name}_{index + 1}"
            stress, tone = utterance.stresses[index], utterance.tones[index]
            rows.append((token, utterance.name, phone, start, end, stress, *in_word, kind, reason, tone))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _word_positions(own_words: list[Segment | None], is_spoken: list[bool]) -> dict[int, str]:
    """For the spoken tokens that are in a word, by their numbers."""
    members = defaultdict(list)
    for index, word in enumerate(own_words):
        if word and word.label and is_spoken[index]:
            members[word].append(index)
    return {index: _POSITIONS[index == own[0], index == own[-1]] for own in members.values() for index in own}


def with_word_filter(tokens: pd.DataFrame, rule: Filter, ledger: Ledger) -> pd.DataFrame:
    """The tokens, with a reason for each one in a word that the filter leaves out."""
    spoken = tokens.kind != "silence"
    words = list(tokens.word[spoken].unique())
    warn_of_idle_patterns("words", rule, words, ledger)
    unwanted = tokens.word.isin([word for word in words if not passes([word], rule)])
    return tokens.assign(reason=tokens.reason.mask(spoken & unwanted, "left out by the `words` setting"))
