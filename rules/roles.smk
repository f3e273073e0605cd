rule estimate_statistics:
    """Grand and phone statistics, pruned correlations, and the direction of each shift."""
    input:
        samples=rules.sample_midpoints.output.samples,
    output:
        statistics=at(layout.STATISTICS),
        correlations=at(layout.CORRELATIONS),
        shifts=at(layout.SHIFTS),
    log:
        LOGS / "estimate_statistics/{speaker}/{dimension}d.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4),
        runtime=minutes(1),
    params:
        method=lambda w: STUDY.role_settings(w.speaker),
    script:
        "../scripts/estimate_statistics.py"


rule search_greedily:
    """DFS down to the dependence threshold, which holds every higher threshold's answer."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
    output:
        orders=at(layout.ORDERS, method="dfs"),
        stages=at(layout.STAGES),
        ladder=at(layout.LADDER),
    log:
        LOGS / "search_greedily/{speaker}/{dimension}d.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/search_greedily.py"


rule search_exhaustively:
    """ES for a share of the phones."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
        greedy=rules.search_greedily.output.orders,
    output:
        orders=at(layout.ORDERS_SHARE),
    log:
        LOGS / "search_exhaustively/{speaker}/{dimension}d-{share}-of-{shares}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: search_needs(wildcards, input, 1 / int(wildcards.shares)).mem_mb,
        runtime=lambda wildcards, input: search_needs(wildcards, input, 1 / int(wildcards.shares)).runtime,
    params:
        limits=CONFIG.roles.part(SearchLimits),
    script:
        "../scripts/search_exhaustively.py"


rule gather_searches:
    """Join the shares of the exhaustive search."""
    input:
        shares=every(layout.ORDERS_SHARE),
    output:
        orders=at(layout.ORDERS, method="es"),
    log:
        LOGS / "gather_searches/{speaker}/{dimension}d.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/gather_searches.py"


rule assign_roles:
    """One search's roles at one threshold."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
        shifts=rules.estimate_statistics.output.shifts,
        orders=at(layout.ORDERS),
    output:
        roles=at(layout.ROLES),
    log:
        LOGS / "assign_roles/{speaker}/{dimension}d-{method}-{threshold}.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/assign_roles.py"


rule sweep_thresholds:
    """Both searches at every level and over the range of thresholds, and the IPA baselines."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
        phones=rules.sample_midpoints.output.phones,
        dfs=rules.search_greedily.output.orders,
        es=rules.gather_searches.output.orders,
    output:
        levels=at(layout.LEVELS),
        ipa=at(layout.IPA),
        convergence=at(layout.CONVERGENCE),
        matched=at(layout.MATCHED_THRESHOLD),
    log:
        LOGS / "sweep_thresholds/{speaker}/{dimension}d.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/sweep_thresholds.py"


rule compare_searches:
    """At the configured thresholds: DFS against ES and the IPA chart, and parameter counts."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
        phones=rules.sample_midpoints.output.phones,
        levels=rules.sweep_thresholds.output.levels,
        ipa=rules.sweep_thresholds.output.ipa,
    output:
        agreement=at(layout.SEARCH_AGREEMENT),
        ipa_comparison=at(layout.IPA_COMPARISON),
        parameters=at(layout.PARAMETERS),
    log:
        LOGS / "compare_searches/{speaker}/{dimension}d.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        thresholds=CONFIG.roles.thresholds,
    script:
        "../scripts/compare_searches.py"


rule resample_stability:
    """Bootstrap frequencies, threshold ranges and chance rates of DFS."""
    input:
        samples=rules.sample_midpoints.output.samples,
    output:
        stability=at(layout.STABILITY),
        chance=at(layout.CHANCE),
    log:
        LOGS / "resample_stability/{speaker}/{dimension}d-{threshold}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(CONFIG.roles.resamples / 2),
    params:
        method=lambda w: STUDY.role_settings(w.speaker),
        resamples=CONFIG.roles.resamples,
        seed=CONFIG.seed,
    script:
        "../scripts/resample_stability.py"


rule cross_validate:
    """The held-out log-likelihood of each model."""
    input:
        samples=rules.sample_midpoints.output.samples,
        phones=rules.sample_midpoints.output.phones,
        greedy=rules.search_greedily.output.orders,
    output:
        held_out=at(layout.HELD_OUT),
    log:
        LOGS / "cross_validate/{speaker}/{dimension}d-{threshold}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: search_needs(wildcards, input, CONFIG.roles.folds).mem_mb,
        runtime=lambda wildcards, input: search_needs(wildcards, input, CONFIG.roles.folds).runtime,
    params:
        method=lambda w: STUDY.role_settings(w.speaker),
        limits=CONFIG.roles.part(SearchLimits),
        folds=CONFIG.roles.folds,
        seed=CONFIG.seed,
    script:
        "../scripts/cross_validate.py"


rule compare_speakers:
    """Agreement between the speakers' DFS roles."""
    input:
        roles=every(layout.ROLES, method="dfs"),
        split_halves=every(layout.SPLIT_HALF),
    output:
        agreement=at(layout.SPEAKER_AGREEMENT),
        means=at(layout.MEAN_AGREEMENT),
        counts=at(layout.CRITICAL_COUNTS),
    log:
        LOGS / "compare_speakers/all.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        speakers=list(STUDY.speakers),
        dimensions=CONFIG.roles.dimensions,
        thresholds=CONFIG.roles.thresholds,
    script:
        "../scripts/compare_speakers.py"
