from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_speaker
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


def earlier_stages(wildcards):
    """What a robust comparison measures again from."""
    of_tracks = every(ema.FRAMES, ema.QUALITY, ema.PLACEMENT, ema.SIGNALS)(wildcards)
    of_labels = every(of_speaker(corpus.TOKENS), of_speaker(corpus.PHONE_SET))(wildcards)
    return of_tracks + of_labels if COMPARISONS[wildcards.comparison].robustness else []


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
    """One comparison: the roles in each level, and tests of their differences."""
    input:
        every(tokens.SPEAKER_TOKENS, tokens.METADATA_NOTES, roles.STATISTICS, roles.SPLIT_HALF),
        every(ema.SAMPLES, ema.ALL_SAMPLES, ema.SAMPLING, ema.RECORDED_SIGNALS),
        every(gestures.GESTURES, gestures.LAGS),
        earlier_stages,
    output:
        roles=at(comparisons.LEVEL_ROLES),
        agreement=at(comparisons.LEVEL_AGREEMENT),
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
        speakers=list(STUDY.speakers),
        choices=speakers_choices,
        smoothing=CONFIG.ema.model_dump(),
        gestures=constant(CONFIG.gestures.part(GestureSettings)),
        dimensions=CONFIG.roles.dimensions,
        thresholds=CONFIG.roles.thresholds,
        seed=CONFIG.seed,
    script:
        "../scripts/compare_levels.py"


rule plot_comparison:
    """A comparison's differences, for the group and for each speaker, and its roles."""
    input:
        every(comparisons.DIFFERENCES, comparisons.EFFECTS, comparisons.LEVEL_ROLES, ema.PHONES),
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
        dimension=FIRST_DIMENSION,
        threshold=CONFIG.roles.headline_threshold(FIRST_DIMENSION),
        look=FIGURES,
        synthetic=any(is_demo(speaker.source) for speaker in CONFIG.speakers),
    script:
        "../scripts/plot_comparison.py"
