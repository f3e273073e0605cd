"""The methods text for the continuums."""

import pandas as pd

from artiscope.acoustics.front_end import STEP_SECONDS
from artiscope.acoustics.outputs import FRONT_END
from artiscope.acoustics.sound import RATE
from artiscope.continuum.outputs import AUDIO_LEDGER, MODELS, SPEAKER_SETS
from artiscope.continuum.settings import Corpus
from artiscope.continuum.systems import TITLES
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.report import exclusions, label_sentences
from artiscope.support.results import Results
from artiscope.support.settings import WholeConfig


def continuum_methods(results: Results, config: WholeConfig) -> list[str]:
    """Paragraphs: what all corpora share, and then one for each."""
    own = [_corpus_method(results.within(corpus=corpus.name), corpus) for corpus in config.corpora]
    return [_continuum_method(config), *own] if own else []


def _continuum_method(config: WholeConfig) -> str:
    continuum = config.continuum
    chosen = (
        "chosen by grid search on the calibration speakers" if any(dict(continuum.grid).values()) else "as configured"
    )
    return (
        f"Continuums follow Scharenborg and Wan (2007). Each recording was resampled to {RATE / 1000:g} kHz and "
        "brought to one level. RBF support vector machines were trained on at most "
        f"{continuum.max_training_frames:,} frames, with parameters {chosen}. "
        "Held-out cut points maximise accuracy on the calibration speakers, and balanced ones the mean over the "
        "values; the paper's protocol sets them on the test scores. The restricted baseline votes among the values on "
        "the continuum only. Intervals are expanded percentile intervals from resampling test speakers. The shipped "
        "feature table is model-labelled, and counts [h], [j] and [w] as velar and the glottal stop as alveolar."
    )


def _corpus_method(results: Results, corpus: Corpus) -> str:
    sets = results.table(SPEAKER_SETS).groupby("set").agg(speakers=("speaker", "size"), frames=("frames", "sum"))
    sizes = [
        f"{sets.speakers[name]} {name} speakers ({sets.frames[name]:,} frames)"
        for name in ("training", "calibration", "test")
    ]
    fits = [
        f"{row.feature} {TITLES[row.system]} {row.gamma:.3g}, "
        f"{row.c:g}{'' if pd.isna(row.epsilon) else f', {row.epsilon:g}'}"
        for row in results.table(MODELS).itertuples()
    ]
    return (
        f"For {corpus.name}: {' '.join([_front_end(results), *label_sentences(results, corpus)])} Features were from "
        f"the table {corpus.feature_table}. There were {', '.join(sizes)}; "
        f"{exclusions(Ledger.load(results.path(AUDIO_LEDGER)))}. Gamma, c and any epsilon were: "
        f"{'; '.join(fits)}."
    )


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
    return f"Each {1000 * STEP_SECONDS:g} ms frame had {vector}."
