rule estimate_statistics:
    """Grand and phone statistics, pruned correlations, and the direction of each shift."""
    input:
        samples=rules.sample_midpoints.output.samples,
    output:
        statistics=ROLES / "work/statistics.npz",
        correlations=ROLES / "correlations.tsv",
        shifts=ROLES / "shifts.tsv",
    log:
        LOGS / "estimate_statistics/{speaker}/{dimension}d.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4),
        runtime=minutes(1),
    params:
        method=lambda w: STUDY.method(w.speaker),
        code=code_digest("estimate_statistics"),
    script:
        "../scripts/estimate_statistics.py"


rule search_greedily:
    """DFS down to the dependence threshold, which holds every higher threshold's answer."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
    output:
        orders=ROLES / "work/dfs.json",
    log:
        LOGS / "search_greedily/{speaker}/{dimension}d.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_digest("search_greedily"),
    script:
        "../scripts/search_greedily.py"


rule search_exhaustively:
    """ES for a share of the phones."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
        greedy=rules.search_greedily.output.orders,
    output:
        orders=ROLES / "work/es/{share}-of-{shares}.json",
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
        code=code_digest("search_exhaustively"),
    script:
        "../scripts/search_exhaustively.py"


rule gather_searches:
    """Join the shares of the exhaustive search."""
    input:
        shares=expand(
            rules.search_exhaustively.output.orders,
            share=range(1, CONFIG.roles.search_jobs + 1),
            shares=CONFIG.roles.search_jobs,
            allow_missing=True,
        ),
    output:
        orders=ROLES / "work/es.json",
    log:
        LOGS / "gather_searches/{speaker}/{dimension}d.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_digest("gather_searches"),
    script:
        "../scripts/gather_searches.py"


rule assign_roles:
    """One search's roles at one threshold."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
        shifts=rules.estimate_statistics.output.shifts,
        orders=ROLES / "work/{method}.json",
    output:
        roles=ROLES / "{method}-{threshold}.tsv",
    log:
        LOGS / "assign_roles/{speaker}/{dimension}d-{method}-{threshold}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_digest("assign_roles"),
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
        levels=ROLES / "levels.tsv",
        ipa=ROLES / "ipa.tsv",
        convergence=ROLES / "convergence.tsv",
        matched=ROLES / "matched_threshold.tsv",
    log:
        LOGS / "sweep_thresholds/{speaker}/{dimension}d.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_digest("sweep_thresholds"),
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
        agreement=ROLES / "agreement.tsv",
        ipa_comparison=ROLES / "ipa_comparison.tsv",
        parameters=ROLES / "parameters.tsv",
    log:
        LOGS / "compare_searches/{speaker}/{dimension}d.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        thresholds=CONFIG.roles.thresholds,
        code=code_digest("compare_searches"),
    script:
        "../scripts/compare_searches.py"


rule resample_stability:
    """Bootstrap frequencies, threshold ranges and chance rates of DFS."""
    input:
        samples=rules.sample_midpoints.output.samples,
    output:
        stability=ROLES / "stability-{threshold}.tsv",
    log:
        LOGS / "resample_stability/{speaker}/{dimension}d-{threshold}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(CONFIG.roles.resamples / 2),
    params:
        method=lambda w: STUDY.method(w.speaker),
        resamples=CONFIG.roles.resamples,
        seed=CONFIG.seed,
        code=code_digest("resample_stability"),
    script:
        "../scripts/resample_stability.py"


rule cross_validate:
    """The held-out log-likelihood of each model."""
    input:
        samples=rules.sample_midpoints.output.samples,
        phones=rules.sample_midpoints.output.phones,
        greedy=rules.search_greedily.output.orders,
    output:
        held_out=ROLES / "held_out-{threshold}.tsv",
    log:
        LOGS / "cross_validate/{speaker}/{dimension}d-{threshold}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: search_needs(wildcards, input, CONFIG.roles.folds).mem_mb,
        runtime=lambda wildcards, input: search_needs(wildcards, input, CONFIG.roles.folds).runtime,
    params:
        method=lambda w: STUDY.method(w.speaker),
        limits=CONFIG.roles.part(SearchLimits),
        folds=CONFIG.roles.folds,
        seed=CONFIG.seed,
        code=code_digest("cross_validate"),
    script:
        "../scripts/cross_validate.py"


rule compare_speakers:
    """Agreement between the speakers' DFS roles."""
    input:
        roles=for_speakers(ROLES / "dfs-{threshold}.tsv"),
    output:
        agreement=RESULTS / "summary/speaker_agreement.tsv",
    log:
        LOGS / "compare_speakers/all.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        speakers=list(STUDY.speakers),
        dimensions=CONFIG.roles.dimensions,
        thresholds=CONFIG.roles.thresholds,
        code=code_digest("compare_speakers"),
    script:
        "../scripts/compare_speakers.py"
