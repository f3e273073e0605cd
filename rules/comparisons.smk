from artiscope.continuum.vowels import analysis as vowels
from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_corpus, of_speaker
from artiscope.ema import analysis as ema
from artiscope.ema.settings import SamplingSettings
from artiscope.gestures import analysis as gestures
from artiscope.gestures.settings import GestureSettings
from artiscope.roles import analysis as roles
from artiscope.sources.addresses import is_demo
from artiscope.studies.comparisons import analysis as comparisons
from artiscope.studies.tokens import analysis as tokens

COMPARISONS = {comparison.name: comparison for comparison in CONFIG.comparisons}


wildcard_constraints:
    comparison="[^/]+",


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
    """The settings that it does so with."""
    return {
        speaker.name: {
            "sampling": speaker.part(SamplingSettings),
            "method": roles.role_settings(CONFIG, speaker),
            "landmarks": speaker.landmarks,
        }
        for speaker in CONFIG.speakers
    }


rule compare_levels:
    """One comparison's differences, and their tests."""
    input:
        compared_tokens,
    output:
        shapes=at(comparisons.LEVEL_SHAPES),
        differences=at(comparisons.DIFFERENCES),
        robustness=at(comparisons.ROBUSTNESS),
        means=at(comparisons.MEANS),
        model=at(comparisons.R_MODEL),
        tested_tokens=at(comparisons.TESTED_TOKENS),
        curves=at(comparisons.CURVES),
        curve_means=at(comparisons.CURVE_MEANS),
        effects=at(comparisons.EFFECTS),
        counts=at(comparisons.LEVEL_COUNTS),
        notes=at(comparisons.COMPARISON_NOTES),
    log:
        log_of("compare_levels/{comparison}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(20),
        runtime=minutes(10),
    params:
        comparison=lambda w: COMPARISONS[w.comparison].model_dump(),
        corpus=corpus_name,
        choices=speakers_choices,
        smoothing=CONFIG.ema.model_dump(),
        gestures=constant(CONFIG.gestures.part(GestureSettings)),
        seed=CONFIG.seed,
    script:
        "../scripts/compare_levels.py"


rule find_level_roles:
    """The speakers' roles in each level of a comparison."""
    input:
        speakers_tokens,
        every(ema.SAMPLES, roles.STATISTICS, roles.SPLIT_HALF),
    output:
        roles=at(comparisons.LEVEL_ROLES),
        agreement=at(comparisons.LEVEL_AGREEMENT),
    log:
        log_of("find_level_roles/{comparison}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        comparison=lambda w: COMPARISONS[w.comparison].model_dump(),
        speakers=list(STUDY.speakers),
        dimensions=CONFIG.roles.dimensions,
        thresholds=CONFIG.roles.thresholds,
    script:
        "../scripts/find_level_roles.py"


rule plot_comparison:
    """A comparison's differences, for the group and for each speaker, and its roles or vowels."""
    input:
        every(comparisons.DIFFERENCES, comparisons.EFFECTS),
        drawn_beside,
        every(comparisons.MEANS, comparisons.CURVES, comparisons.CURVE_MEANS, comparisons.ROBUSTNESS),
    output:
        figures=report(
            directory(at(comparisons.COMPARISON_FIGURES)),
            patterns=FIGURE_FILES,
            category="Comparisons",
            subcategory="{comparison}",
        ),
    log:
        log_of("plot_comparison/{comparison}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        speakers=list(STUDY.speakers),
        corpus=corpus_name,
        dimension=FIRST_DIMENSION,
        threshold=CONFIG.roles.headline_threshold(FIRST_DIMENSION),
        look=FIGURES,
        synthetic=lambda w: any(is_demo(each.source) for each in ([corpus_of(w)] if corpus_of(w) else CONFIG.speakers)),
    script:
        "../scripts/plot_comparison.py"
