from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_speaker
from artiscope.ema import analysis as ema
from artiscope.ema.settings import SamplingSettings
from artiscope.roles import analysis as roles
from artiscope.sources.addresses import is_demo
from artiscope.studies.sensitivity import analysis as sensitivity


rule vary_sampling:
    """The tokens' positions under other sampling points, filtering and drift correction."""
    input:
        frames=rules.extract_frames.output.frames,
        findings=rules.check_quality.output.findings,
        verdicts=rules.check_quality.output.verdicts,
        placement=rules.check_quality.output.placement,
        segments=at(of_speaker(corpus.TOKENS)),
        samples=rules.sample_midpoints.output.samples,
    output:
        others=directory(at(sensitivity.OTHER_SAMPLES)),
    log:
        log_of("vary_sampling/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(8),
        runtime=minutes(2),
    params:
        settings=lambda w: STUDY.speakers[w.speaker].part(SamplingSettings),
        smoothing=CONFIG.ema.model_dump(),
    script:
        "../scripts/vary_sampling.py"


rule assess_sensitivity:
    """Roles under other settings, and from fewer tokens."""
    input:
        others=rules.vary_sampling.output.others,
        samples=rules.sample_midpoints.output.samples,
        statistics=rules.estimate_statistics.output.statistics,
    output:
        sensitivity=at(sensitivity.SENSITIVITY),
        tokens_needed=at(sensitivity.TOKENS_NEEDED),
    log:
        log_of("assess_sensitivity/{speaker}/{dimension}d-{threshold}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(8),
        runtime=minutes(2),
    params:
        method=role_method,
        seed=CONFIG.seed,
    script:
        "../scripts/assess_sensitivity.py"


rule plot_sensitivity:
    """The critical sets that other settings change, in the first dimension."""
    input:
        phones=at(ema.PHONES),
        roles=at(roles.ROLES, method="dfs", dimension=FIRST_DIMENSION),
        sensitivity=at(sensitivity.SENSITIVITY, dimension=FIRST_DIMENSION),
    output:
        figures=report(
            directory(at(sensitivity.SENSITIVITY_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="Sensitivity, threshold {threshold}",
        ),
    log:
        log_of("plot_sensitivity/{speaker}/{threshold}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        look=FIGURES,
        synthetic=lambda w: is_demo(STUDY.speakers[w.speaker].source),
    script:
        "../scripts/plot_sensitivity.py"
