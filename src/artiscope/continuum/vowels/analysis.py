"""Vowel spaces and the check against the tongue: where their results lie, and which models they use."""

from pathlib import Path

from artiscope.acoustics.analysis import encoding_needs
from artiscope.acoustics.settings import FRONT_ENDS
from artiscope.config import Config, Corpus
from artiscope.continuum.analysis import SPEAKER_SETS, TOKEN_SCORES
from artiscope.continuum.model_files import models_in
from artiscope.continuum.systems import SCORING
from artiscope.page.part import Part
from artiscope.sources.listing import Reading
from artiscope.sources.sizing import input_mb
from artiscope.support.analysis import Analysis, KeyValues, Outputs

OUTPUTS = Outputs()
# For the speakers that are `scored_by` a corpus.
ACOUSTIC_TOKENS = OUTPUTS.add("ema/{scored}/acoustics.tsv")
TONGUE_CHECK = OUTPUTS.add("ema/{scored}/tongue_check.tsv")
TONGUE_FIGURES = OUTPUTS.add("figures/tongue_check/{scored}")

SCORED_TOKENS = OUTPUTS.add("continuum/{corpus}/tokens.tsv")
VOWEL_TRACKS = OUTPUTS.add("continuum/{corpus}/trajectories.tsv")
ABOUT_TOKENS = OUTPUTS.add("continuum/{corpus}/work/tokens.json")
GIVEN_SCORES = "continuum/{corpus}/work/scores.tsv"
FORMANTS = "continuum/{corpus}/work/formants-{batch}.tsv"
VOWEL_FIGURES = OUTPUTS.add("figures/vowels/{corpus}")
# A corpus's speakers are shared out among these jobs, which can run side by side.
FORMANT_BATCHES = range(4)


def _key_values(config: Config) -> KeyValues:
    """The speakers that are `scored_by` any continuums, and the batches in which formants are measured."""
    return {
        "scored": [speaker.name for speaker in config.speakers if speaker.scored_by],
        "batch": FORMANT_BATCHES,
    }


def is_of_the_study(config: Config, scored_by: str) -> bool:
    """Whether `scored_by` names one of the config's corpora, and not a folder."""
    return scored_by in (corpus.name for corpus in config.trained)


def given_models(config: Config, scored_by: str | None) -> list[Reading]:
    """The files of the models that give scores, if `scored_by` is a folder of them."""
    models = [] if not scored_by or is_of_the_study(config, scored_by) else models_in(Path(scored_by), SCORING)
    return [Reading(str(model.with_suffix(suffix))) for model in models for suffix in (".model", ".json")]


def scored_by_needs(config: Config, scored_by: str) -> tuple[int, int]:
    """Threads, and memory besides the study's own models."""
    if is_of_the_study(config, scored_by):
        front_end = next(corpus.front_end for corpus in config.corpora if corpus.name == scored_by)
        return encoding_needs(config.continuum.threads, front_end)
    # A folder's front end is not known until its models are read, so allow for an encoder.
    threads, memory = encoding_needs(config.continuum.threads, FRONT_ENDS["whisper-base"])
    return threads, memory + round(2 * input_mb(reading.path for reading in given_models(config, scored_by)))


def token_inputs(corpus: Corpus) -> list[str]:
    """Besides its formants, the patterns of what a corpus's table of tokens takes in."""
    return [SPEAKER_SETS, TOKEN_SCORES] if corpus.train else [GIVEN_SCORES] * bool(corpus.scored_by)


def _report() -> Part:
    from artiscope.continuum.vowels.report import REPORT

    return REPORT


ANALYSIS = Analysis(
    outputs=OUTPUTS,
    is_wanted=lambda config: bool(config.corpora) or any(speaker.scored_by for speaker in config.speakers),
    key_values=_key_values,
    report=_report,
)
