from artiscope.continuum import analysis as continuum
from artiscope.ema import analysis as ema
from artiscope.papers import analysis as papers
from artiscope.roles import analysis as roles
from artiscope.roles.settings import SearchLimits
from artiscope.sources.addresses import is_demo

needs_of_search = lambda w, input, searches: papers.search_needs(input.greedy, int(w.dimension), CONFIG.roles, searches)


rule search_exhaustively:
    """ES for a share of the phones."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
        greedy=rules.search_greedily.output.orders,
    output:
        orders=at(papers.ORDERS_SHARE),
    log:
        log_of("search_exhaustively/{speaker}/{dimension}d-{share}-of-{shares}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: needs_of_search(wildcards, input, 1 / int(wildcards.shares)).mem_mb,
        runtime=lambda wildcards, input: needs_of_search(wildcards, input, 1 / int(wildcards.shares)).runtime,
    params:
        limits=CONFIG.roles.part(SearchLimits),
        costly=papers.EXHAUSTIVE_SEARCH,
    script:
        "../scripts/search_exhaustively.py"


rule gather_searches:
    """Join the shares of the exhaustive search."""
    input:
        shares=every(papers.ORDERS_SHARE),
    output:
        orders=at(roles.ORDERS, method="es"),
    log:
        log_of("gather_searches/{speaker}/{dimension}d.log"),
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/gather_searches.py"


rule sweep_thresholds:
    """Both searches at every level and over the range of thresholds, and the IPA baselines."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
        phones=rules.sample_midpoints.output.phones,
        dfs=rules.search_greedily.output.orders,
        es=rules.gather_searches.output.orders,
    output:
        levels=at(papers.LEVELS),
        ipa=at(papers.IPA),
        convergence=at(papers.CONVERGENCE),
        matched=at(papers.MATCHED_THRESHOLD),
    log:
        log_of("sweep_thresholds/{speaker}/{dimension}d.log"),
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
        agreement=at(papers.SEARCH_AGREEMENT),
        ipa_comparison=at(papers.IPA_COMPARISON),
        parameters=at(papers.PARAMETERS),
    log:
        log_of("compare_searches/{speaker}/{dimension}d.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        thresholds=CONFIG.roles.thresholds,
    script:
        "../scripts/compare_searches.py"


rule cross_validate:
    """The held-out log-likelihood of each model."""
    input:
        samples=rules.sample_midpoints.output.samples,
        phones=rules.sample_midpoints.output.phones,
        greedy=rules.search_greedily.output.orders,
    output:
        held_out=at(papers.HELD_OUT),
    log:
        log_of("cross_validate/{speaker}/{dimension}d-{threshold}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: needs_of_search(wildcards, input, CONFIG.roles.folds).mem_mb,
        runtime=lambda wildcards, input: needs_of_search(wildcards, input, CONFIG.roles.folds).runtime,
    params:
        method=role_method,
        limits=CONFIG.roles.part(SearchLimits),
        folds=CONFIG.roles.folds,
        seed=CONFIG.seed,
        costly=papers.HELD_OUT_FIT,
    script:
        "../scripts/cross_validate.py"


rule plot_searches:
    """Correlations, and convergence over the thresholds."""
    input:
        stages=rules.search_greedily.output.stages,
        correlations=rules.estimate_statistics.output.correlations,
        convergence=rules.sweep_thresholds.output.convergence,
    output:
        figures=report(
            directory(at(papers.SEARCH_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="{dimension}D",
        ),
    log:
        log_of("plot_searches/{speaker}/{dimension}d.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        look=FIGURES,
        synthetic=lambda w: is_demo(STUDY.speakers[w.speaker].source),
        thresholds=CONFIG.roles.thresholds,
    script:
        "../scripts/plot_searches.py"


rule compare_publications:
    """Published values beside ours, for the papers' own speakers and corpus."""
    input:
        every(ema.PHONES, roles.STATISTICS, roles.CORRELATIONS, roles.SHIFTS),
        every(papers.LEVELS, papers.IPA, papers.MATCHED_THRESHOLD),
        if_built(continuum.ACCURACY, continuum.MODELS),
    output:
        published=at(papers.PUBLISHED),
    log:
        log_of("compare_publications/all.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        speakers=papers.published_subjects(CONFIG.speakers),
        corpora=papers.published_subjects(CONFIG.trained),
        dimensions=CONFIG.roles.dimensions,
    script:
        "../scripts/compare_publications.py"
