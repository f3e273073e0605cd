"""The methods text for the continuums."""

from pathlib import Path

import pandas as pd

from artiscope.acoustics.analysis import AUDIO_CHECKS, FRONT_END
from artiscope.acoustics.front_end import STEP_SECONDS
from artiscope.acoustics.sound import RATE
from artiscope.checks.report import check_sentences
from artiscope.config import Config, Corpus
from artiscope.continuum.analysis import AUDIO_LEDGER, MODELS, SPEAKER_SETS
from artiscope.continuum.intervals import SPEAKER_INTERVALS
from artiscope.continuum.systems import TITLES
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.report import exclusions, for_whom, label_sentences
from artiscope.english import counted, joined
from artiscope.support.resources import shipped
from artiscope.support.results import Results

_SYSTEMS = {"baseline": "the baseline"}
_ENCODERS = {"whisper": "a Whisper model (Radford et al., 2022)", "wav2vec2": "a wav2vec2 model (Baevski et al., 2020)"}


def continuum_methods(results: Results, config: Config) -> list[str]:
    """Paragraphs: what all corpora share, and then one for each."""
    own = [_corpus_method(results.within(corpus=corpus.name), corpus) for corpus in config.trained]
    shared = _continuum_method(config)
    if results.took(SPEAKER_INTERVALS):
        shared += " Intervals are expanded percentile intervals from resampling the test speakers."
    return [shared, *own]


def _continuum_method(config: Config) -> str:
    continuum = config.continuum
    chosen = (
        "chosen by grid search on the calibration speakers" if any(dict(continuum.grid).values()) else "as configured"
    )
    return (
        "Articulatory feature continuums were trained by the method of Scharenborg and Wan (2007). Each recording was "
        f"resampled to {RATE / 1000:g} kHz and brought to one level. Support vector machines with a radial basis "
        "kernel, in the formulation of LIBSVM (Chang and Lin, 2011), were trained on at most "
        f"{continuum.max_training_frames:,} frames, with parameters {chosen}. "
        "Cut points turned their scores into classes. Held-out cut points maximised the accuracy on the calibration "
        "speakers, and balanced ones its mean over the values; under the paper's protocol they were set on the test "
        "scores. The restricted baseline voted among the values on the continuum only."
    )


def _corpus_method(results: Results, corpus: Corpus) -> str:
    sets = results.table(SPEAKER_SETS).groupby("set").agg(speakers=("speaker", "size"), frames=("frames", "sum"))
    sizes = [
        f"{counted(sets.speakers[name], f'{name} speaker')} ({sets.frames[name]:,} frames)"
        for name in ("training", "calibration", "test")
    ]
    sentences = [*label_sentences(results, corpus), *check_sentences(results, AUDIO_CHECKS), _front_end(results)]
    if corpus.feature_table in shipped("features"):
        sentences.append(
            "The phones' feature values were taken from artiscope's own table, which is model-labelled, and counts "
            "[h], [j] and [w] as velar and the glottal stop as alveolar."
        )
    else:
        sentences.append(f"The phones' feature values were taken from {Path(str(corpus.feature_table)).name}.")
    sentences.append(f"There were {joined(sizes)}; {exclusions(Ledger.load(results.path(AUDIO_LEDGER)))}.")
    for feature, rows in results.table(MODELS).groupby("feature", sort=False):
        fits = [
            f"{_SYSTEMS.get(row.system, TITLES[row.system])} had γ = {row.gamma:.3g}"
            + (f" and C = {row.c:g}" if pd.isna(row.epsilon) else f", C = {row.c:g} and ε = {row.epsilon:g}")
            for row in rows.itertuples()
        ]
        sentences.append(f"For {feature}, {'; '.join(fits)}.")
    return for_whom(corpus.name, sentences)


def _front_end(results: Results) -> str:
    settings = results.json(FRONT_END)
    if settings["name"] == "mfcc":
        vector = (
            f"{settings['cepstra'] - 1} MFCCs and log energy, their first and second derivatives, and "
            f"{settings['context_frames']} frames of context each side, scaled to the training frames' range"
        )
    else:
        vector = (
            f"the z-scored states of layer {settings['layer']} of {settings['model']} (weights "
            f"{settings['weights_sha256'][:12]})"
        )
        vector += "".join(f", {source}" for kind, source in _ENCODERS.items() if kind in settings["model"].lower())
    return f"Each {1000 * STEP_SECONDS:g} ms frame had {vector}."
