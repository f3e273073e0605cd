"""The stage that makes and checks a corpus's vectors."""

from pathlib import Path

from artiscope.acoustics.settings import Encoder
from artiscope.sources.listing import Reading
from artiscope.sources.sizing import BASE_MB
from artiscope.support.analysis import Analysis, Outputs
from artiscope.support.provenance import Method

OUTPUTS = Outputs()
FRONT_END = OUTPUTS.add("acoustics/{corpus}/work/front_end.json")
AUDIO_FILES = "acoustics/{corpus}/work/audio.json"
VECTORS = "acoustics/{corpus}/work/vectors"
VECTORS_LEDGER = "acoustics/{corpus}/work/ledger.json"
EXCLUDED_AUDIO = OUTPUTS.add("continuum/{corpus}/excluded.tsv")
AUDIO_QUALITY = OUTPUTS.add("continuum/{corpus}/quality.tsv")
AUDIO_CHECKS = OUTPUTS.add("continuum/{corpus}/checks.tsv")
AUDIO_VERDICTS = "continuum/{corpus}/work/verdicts.json"
AUDIO_QUALITY_LEDGER = OUTPUTS.add("continuum/{corpus}/work/quality.json")

MFCC_VECTORS = Method(version=1, libraries=("numpy", "scipy", "soundfile", "kaldi-native-fbank"))
ENCODER_VECTORS = Method(version=1, libraries=(*MFCC_VECTORS.libraries, "torch", "transformers"))
_ENCODER_MB = 2500


def encoding_needs(threads: int, encoder: Encoder | None) -> tuple[int, int]:
    """Threads and memory for making vectors. They go to disk piece by piece, so the corpus's size does not count."""
    return (threads, _ENCODER_MB) if encoder else (1, BASE_MB)


def encoder_files(encoder: Encoder | None) -> list[Reading]:
    """The encoder's folder, if it is not from the hub."""
    return [Reading(encoder.model)] if encoder and Path(encoder.model).is_dir() else []


ANALYSIS = Analysis(outputs=OUTPUTS, is_wanted=lambda config: bool(config.corpora))
