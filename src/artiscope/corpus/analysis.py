"""The corpus stage, and where its results lie."""

from artiscope.config import Config
from artiscope.support.analysis import Analysis, KeyValues, Outputs, filled

OUTPUTS = Outputs()
# `section` is the config's: speakers or corpora.
_CORPUS = "corpus/{section}/{name}/"
UTTERANCES = OUTPUTS.add(_CORPUS + "utterances.tsv")
TOKENS = OUTPUTS.add(_CORPUS + "tokens.tsv")
PHONE_SET = OUTPUTS.add(_CORPUS + "work/phones.tsv")
CORPUS_LEDGER = _CORPUS + "work/ledger.json"


def of_speaker(pattern: str) -> str:
    """One of the corpus stage's results, for an articulograph speaker."""
    return filled(pattern, section="speakers", name="{speaker}")


def of_corpus(pattern: str) -> str:
    """One of the corpus stage's results, for an audio corpus."""
    return filled(pattern, section="corpora", name="{corpus}")


def _key_values(config: Config) -> KeyValues:
    """The sections of the config, and the names in each."""
    return {
        "section": config.sections,
        "name": lambda keys: [entry.name for entry in config.sections[keys["section"]]],
        "speaker": [speaker.name for speaker in config.speakers],
        "corpus": [corpus.name for corpus in config.corpora],
    }


ANALYSIS = Analysis(outputs=OUTPUTS, is_wanted=lambda config: True, key_values=_key_values)
