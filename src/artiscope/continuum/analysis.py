"""The continuums: where their results lie, and the versions of their costly methods."""

from artiscope.config import Config
from artiscope.continuum.plan import features_by_corpus, grid_points
from artiscope.continuum.settings import Continuum
from artiscope.continuum.systems import SYSTEMS
from artiscope.page.part import Part
from artiscope.sources.addresses import is_folder
from artiscope.support.analysis import Analysis, KeyValues, Outputs
from artiscope.support.provenance import Method
from artiscope.svm.engines import engine_for

OUTPUTS = Outputs(when=lambda config, keys: keys["corpus"] in [corpus.name for corpus in config.trained])
_CONTINUUM = "continuum/{corpus}/"
FRAME_LABELS = _CONTINUUM + "work/labels.npz"
AUDIO_LEDGER = OUTPUTS.add(_CONTINUUM + "work/ledger.json")
SPLIT = _CONTINUUM + "work/split.npz"
USED_TOKENS = _CONTINUUM + "work/used_tokens.tsv"
TRAINING_COUNTS = OUTPUTS.add(_CONTINUUM + "work/training_counts.json")
SPEAKER_SETS = OUTPUTS.add(_CONTINUUM + "speakers.tsv")
GEOMETRY = OUTPUTS.add(_CONTINUUM + "geometry.tsv")
ACCURACY = OUTPUTS.add(_CONTINUUM + "accuracy.tsv")
CONFUSION = OUTPUTS.add(_CONTINUUM + "confusion.tsv")
CUTS = OUTPUTS.add(_CONTINUUM + "cuts.tsv")
MODELS = OUTPUTS.add(_CONTINUUM + "models.tsv")
SCORE_SUMMARY = OUTPUTS.add(_CONTINUUM + "scores.tsv")
FORMANT_ACCURACY = OUTPUTS.add(_CONTINUUM + "formant_accuracy.tsv")
VOWEL_SEPARATION = OUTPUTS.add(_CONTINUUM + "vowel_separation.tsv")
ANSWERS = _CONTINUUM + "work/answers"
SCORE_HISTOGRAMS = _CONTINUUM + "work/histograms.tsv"
ROC_CURVES = _CONTINUUM + "work/roc.tsv"
_FEATURE = _CONTINUUM + "{feature}/"
TRIAL = OUTPUTS.add(_FEATURE + "grid/{system}/{point}.json")
GRID = OUTPUTS.add(_FEATURE + "{system}-grid.tsv", when=lambda config, keys: bool(grid_points(config, **keys)))
MODEL = OUTPUTS.add(_FEATURE + "{system}.model")
MODEL_COPY = OUTPUTS.add(_FEATURE + "{system}.npz")
MODEL_DESCRIPTION = OUTPUTS.add(_FEATURE + "{system}.json")
FIT = _FEATURE + "work/{system}-fit.json"
SCORES = _FEATURE + "work/{system}-scores.npz"
TOKEN_SCORES = _FEATURE + "work/{system}-tokens.tsv"
CONTINUUM_FIGURES = OUTPUTS.add("figures/continuum/{corpus}")


_SVM_LIBRARIES = ("numpy", "scipy", "numba", "libsvm-official")
GRID_POINT = Method(version=1, libraries=_SVM_LIBRARIES)
TRAINING = Method(version=1, libraries=_SVM_LIBRARIES)
ANSWERING = Method(version=1, libraries=("numpy", "scipy", "pandas"))
SCORING_OF_A_CORPUS = Method(version=1, libraries=("numpy", "scipy", "numba", "pandas"))


def _key_values(config: Config) -> KeyValues:
    """Each corpus's features, the systems, and each system's grid points."""
    if config.trained:
        engine_for(config.continuum.engine, 0, 0)  # One that is not installed stops the run before it starts.
    features = features_by_corpus(config)
    return {
        "feature": lambda keys: features.get(keys["corpus"], []),
        "system": SYSTEMS,
        "point": lambda keys: grid_points(config, keys["corpus"], keys["feature"], keys["system"]),
    }


def _check_planned(config: Config, jobs: set[str]) -> None:
    """Stop a run that would align or encode a corpus, only to find that its speakers cannot be divided."""
    for corpus in config.trained:
        is_slow = f"align_transcripts/{corpus.name}" in jobs or (
            corpus.front_end and f"compute_vectors/{corpus.name}" in jobs
        )
        if is_slow and f"split_frames/{corpus.name}" in jobs and is_folder(corpus.source):
            # Imported here, since most runs would wait for its libraries in vain.
            from artiscope.continuum.headcount import require_splittable

            require_splittable(corpus)


def _report() -> Part:
    from artiscope.continuum.report import REPORT

    return REPORT


ANALYSIS = Analysis(
    outputs=OUTPUTS,
    is_wanted=lambda config: bool(config.trained),
    settings=(Continuum,),
    key_values=_key_values,
    check_planned=_check_planned,
    report=_report,
)
