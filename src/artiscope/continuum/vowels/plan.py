"""Whose tongue is checked, and with which models."""

from pathlib import Path

from artiscope.acoustics.plan import encoding_needs
from artiscope.acoustics.settings import FRONT_ENDS
from artiscope.continuum.model_files import models_in
from artiscope.continuum.systems import SCORING
from artiscope.sources.listing import Reading
from artiscope.sources.sizing import input_mb
from artiscope.support.outputs import KeyValues
from artiscope.support.settings import WholeConfig

# A corpus's speakers are shared out among these jobs, which can run side by side.
FORMANT_BATCHES = range(4)


def key_values(config: WholeConfig) -> KeyValues:
    """The speakers that are `scored_by` any continuums, and the batches in which formants are measured."""
    return {
        "scored": [speaker.name for speaker in config.speakers if speaker.scored_by],
        "batch": FORMANT_BATCHES,
    }


def is_of_the_study(config: WholeConfig, scored_by: str) -> bool:
    """Whether `scored_by` names one of the config's corpora, and not a folder."""
    return scored_by in (corpus.name for corpus in config.corpora)


def given_models(config: WholeConfig, scored_by: str) -> list[Reading]:
    """The files of the models that give scores, if `scored_by` is a folder of them."""
    models = [] if is_of_the_study(config, scored_by) else models_in(Path(scored_by), SCORING)
    return [Reading(str(model.with_suffix(suffix))) for model in models for suffix in (".model", ".json")]


def tongue_needs(config: WholeConfig, scored_by: str) -> tuple[int, int]:
    """Threads, and memory besides the study's own models."""
    if is_of_the_study(config, scored_by):
        front_end = next(corpus.front_end for corpus in config.corpora if corpus.name == scored_by)
        return encoding_needs(config.continuum.threads, front_end)
    # A folder's front end is not known until its models are read, so allow for an encoder.
    threads, memory = encoding_needs(config.continuum.threads, FRONT_ENDS["whisper-base"])
    return threads, memory + round(2 * input_mb(reading.path for reading in given_models(config, scored_by)))
