from artiscope.ema import analysis as ema
from artiscope.papers import analysis as papers
from artiscope.roles import analysis as roles
from artiscope.roles.lists import SEARCHES
from artiscope.roles.analysis import role_settings
from artiscope.sources.addresses import is_demo
from artiscope.studies.sensitivity import analysis as sensitivity
from artiscope.support.resources import shipped

FIRST_DIMENSION = CONFIG.roles.dimensions[0]


wildcard_constraints:
    dimension="[123]",
    threshold=r"[0-9][0-9.e+-]*",
    method="|".join(SEARCHES),


role_method = lambda w: role_settings(CONFIG, STUDY.speakers[w.speaker])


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


rule resample_stability:
    """Bootstrap frequencies, split halves, threshold ranges and chance rates of DFS."""
    input:
        samples=rules.sample_midpoints.output.samples,
        statistics=rules.estimate_statistics.output.statistics,
    output:
        stability=at(roles.STABILITY),
        split_half=at(roles.SPLIT_HALF),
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


rule compare_speakers:
    """Agreement between the speakers' DFS roles."""
    input:
        roles=every(roles.ROLES, method="dfs"),
        split_halves=every(roles.SPLIT_HALF),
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


rule plot_roles:
    """At one threshold: the role chart, whose marks the report shares, the IPA comparison, and a model converging."""
    input:
        stages=rules.search_greedily.output.stages,
        phones=rules.sample_midpoints.output.phones,
        roles=at(roles.ROLES, method="dfs"),
        stability=rules.resample_stability.output.stability,
        chance=rules.resample_stability.output.chance,
        ipa=if_built(papers.IPA),
        shifts=rules.estimate_statistics.output.shifts,
        sensitivity=if_built(sensitivity.SENSITIVITY),
    output:
        marks=at(roles.MARKS),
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
