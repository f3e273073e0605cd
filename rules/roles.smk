from artiscope.ema import outputs as ema
from artiscope.roles import outputs as roles
from artiscope.roles.lists import SEARCHES
from artiscope.roles.plan import role_settings, search_needs
from artiscope.roles.settings import SearchLimits
from artiscope.sources.addresses import is_demo
from artiscope.studies.sensitivity import outputs as sensitivity
from artiscope.support.resources import shipped

FIRST_DIMENSION = CONFIG.roles.dimensions[0]


wildcard_constraints:
    dimension="[123]",
    threshold=r"[0-9][0-9.e+-]*",
    method="|".join(SEARCHES),


role_method = lambda w: role_settings(CONFIG, STUDY.speakers[w.speaker])
needs_of_search = lambda w, input, searches: search_needs(input.greedy, int(w.dimension), CONFIG.roles, searches)


rule estimate_statistics:
    """Grand and phone statistics, pruned correlations, and the direction of each shift."""
    input:
        samples=rules.sample_midpoints.output.samples,
    output:
        statistics=at(roles.STATISTICS),
        correlations=at(roles.CORRELATIONS),
        shifts=at(roles.SHIFTS),
    log:
        log_of("estimate_statistics/{speaker}/{dimension}d.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4),
        runtime=minutes(1),
    params:
        method=role_method,
    script:
        "../scripts/estimate_statistics.py"


rule search_greedily:
    """DFS down to the dependence threshold, which holds every higher threshold's answer."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
    output:
        orders=at(roles.ORDERS, method="dfs"),
        stages=at(roles.STAGES),
        ladder=at(roles.LADDER),
    log:
        log_of("search_greedily/{speaker}/{dimension}d.log"),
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
        orders=at(roles.ORDERS_SHARE),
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
        is_costly=True,
    script:
        "../scripts/search_exhaustively.py"


rule gather_searches:
    """Join the shares of the exhaustive search."""
    input:
        shares=every(roles.ORDERS_SHARE),
    output:
        orders=at(roles.ORDERS, method="es"),
    log:
        log_of("gather_searches/{speaker}/{dimension}d.log"),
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
        orders=at(roles.ORDERS),
    output:
        roles=at(roles.ROLES),
    log:
        log_of("assign_roles/{speaker}/{dimension}d-{method}-{threshold}.log"),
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
        levels=at(roles.LEVELS),
        ipa=at(roles.IPA),
        convergence=at(roles.CONVERGENCE),
        matched=at(roles.MATCHED_THRESHOLD),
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
        agreement=at(roles.SEARCH_AGREEMENT),
        ipa_comparison=at(roles.IPA_COMPARISON),
        parameters=at(roles.PARAMETERS),
    log:
        log_of("compare_searches/{speaker}/{dimension}d.log"),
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
        stability=at(roles.STABILITY),
        chance=at(roles.CHANCE),
    log:
        log_of("resample_stability/{speaker}/{dimension}d-{threshold}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(CONFIG.roles.resamples / 2),
    params:
        method=role_method,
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
        held_out=at(roles.HELD_OUT),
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
        is_costly=True,
    script:
        "../scripts/cross_validate.py"


rule compare_speakers:
    """Agreement between the speakers' DFS roles."""
    input:
        roles=every(roles.ROLES, method="dfs"),
        split_halves=every(sensitivity.SPLIT_HALF),
    output:
        agreement=at(roles.SPEAKER_AGREEMENT),
        means=at(roles.MEAN_AGREEMENT),
        counts=at(roles.CRITICAL_COUNTS),
    log:
        log_of("compare_speakers/all.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        speakers=list(STUDY.speakers),
        dimensions=CONFIG.roles.dimensions,
        thresholds=CONFIG.roles.thresholds,
    script:
        "../scripts/compare_speakers.py"


rule plot_searches:
    """Correlations, and convergence over the thresholds."""
    input:
        stages=rules.search_greedily.output.stages,
        correlations=rules.estimate_statistics.output.correlations,
        convergence=rules.sweep_thresholds.output.convergence,
    output:
        figures=report(
            directory(at(roles.SEARCH_FIGURES)),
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


rule plot_roles:
    """At one threshold: the role chart, the IPA comparison, and a model converging."""
    input:
        stages=rules.search_greedily.output.stages,
        phones=rules.sample_midpoints.output.phones,
        roles=at(roles.ROLES, method="dfs"),
        stability=rules.resample_stability.output.stability,
        chance=rules.resample_stability.output.chance,
        ipa=rules.sweep_thresholds.output.ipa,
        shifts=rules.estimate_statistics.output.shifts,
        sensitivity=at(sensitivity.SENSITIVITY),
    output:
        figures=report(
            directory(at(roles.ROLE_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="{dimension}D, threshold {threshold}",
        ),
    log:
        log_of("plot_roles/{speaker}/{dimension}d-{threshold}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        examples=lambda w: STUDY.speakers[w.speaker].example_phones,
        look=FIGURES,
        synthetic=lambda w: is_demo(STUDY.speakers[w.speaker].source),
        has_shipped_phones=lambda w: STUDY.speakers[w.speaker].phones in shipped("phones"),
    script:
        "../scripts/plot_roles.py"


rule plot_agreement:
    """Where the speakers agree."""
    input:
        every(roles.CRITICAL_COUNTS, roles.MEAN_AGREEMENT, ema.PHONES),
    output:
        figures=report(
            directory(at(roles.AGREEMENT_FIGURES)),
            patterns=FIGURE_FILES,
            category="All speakers",
            subcategory="Agreement",
        ),
    log:
        log_of("plot_agreement/all.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        speakers=list(STUDY.speakers),
        look=FIGURES,
        synthetic=any(is_demo(speaker.source) for speaker in CONFIG.speakers),
    script:
        "../scripts/plot_agreement.py"
