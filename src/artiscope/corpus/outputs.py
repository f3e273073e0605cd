"""Where the corpus stage's results lie."""

from artiscope.support.outputs import filled

# `section` is the config's: speakers or corpora.
_CORPUS = "corpus/{section}/{name}/"
UTTERANCES = _CORPUS + "utterances.tsv"
TOKENS = _CORPUS + "tokens.tsv"
PHONE_SET = _CORPUS + "work/phones.tsv"
CORPUS_LEDGER = _CORPUS + "work/ledger.json"


def of_speaker(pattern: str) -> str:
    """One of the corpus stage's results, for an articulograph speaker."""
    return filled(pattern, section="speakers", name="{speaker}")


def of_corpus(pattern: str) -> str:
    """One of the corpus stage's results, for an audio corpus."""
    return filled(pattern, section="corpora", name="{corpus}")
