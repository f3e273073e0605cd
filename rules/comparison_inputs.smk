# What the rules of comparisons.smk read, which depends on whether a comparison is of speakers or of a corpus.
from artiscope.continuum.vowels import analysis as vowels
from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_corpus, of_speaker
from artiscope.ema import analysis as ema
from artiscope.ema.settings import SamplingSettings
from artiscope.gestures import analysis as gestures
from artiscope.roles import analysis as roles
from artiscope.studies.comparisons import analysis as comparisons
from artiscope.studies.tokens import analysis as tokens

COMPARISONS = {comparison.name: comparison for comparison in CONFIG.comparisons}

corpus_of = lambda w: CONFIG.corpus_of(COMPARISONS[w.comparison])
corpus_name = lambda w: corpus_of(w) and corpus_of(w).name
speakers_tokens = every(
    tokens.SPEAKER_TOKENS,
    tokens.METADATA_NOTES,
    ema.ALL_SAMPLES,
    ema.SAMPLING,
    ema.RECORDED_SIGNALS,
    ema.CONTOUR_SIGNALS,
    gestures.GESTURES,
    gestures.LAGS,
)


def compared_tokens(wildcards):
    """Those of a corpus or of the speakers. A robust comparison of speakers measures again, from earlier stages."""
    if name := corpus_name(wildcards):
        return every(vowels.SCORED_TOKENS, vowels.VOWEL_TRACKS, vowels.ABOUT_TOKENS, corpus=name)(wildcards)
    of_tracks = every(ema.FRAMES, ema.QUALITY, ema.PLACEMENT, ema.SIGNALS, ema.SAMPLES)(wildcards)
    of_labels = every(of_speaker(corpus.TOKENS), of_speaker(corpus.PHONE_SET))(wildcards)
    return speakers_tokens(wildcards) + (of_tracks + of_labels) * COMPARISONS[wildcards.comparison].robustness


def drawn_beside(wildcards):
    """The phones, and each level's vowels, or its roles and outlines."""
    if name := corpus_name(wildcards):
        return every(of_corpus(corpus.PHONE_SET), comparisons.LEVEL_SHAPES, corpus=name)(wildcards)
    return every(ema.PHONES, comparisons.LEVEL_ROLES, comparisons.LEVEL_SHAPES)(wildcards)


def speakers_choices(wildcards):
    """The settings that a robust comparison measures each speaker again with."""
    return {
        speaker.name: {
            "sampling": speaker.part(SamplingSettings),
            "method": roles.role_settings(CONFIG, speaker),
            "landmarks": speaker.landmarks,
        }
        for speaker in CONFIG.speakers
    }
