from artiscope.gestures.settings import GestureSettings
from artiscope.sources.addresses import is_demo
from artiscope.studies.comparisons import analysis as comparisons


include: "comparison_inputs.smk"


wildcard_constraints:
    comparison="[^/]+",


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
