from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_speaker
from artiscope.ema import analysis as ema
from artiscope.roles import analysis as roles
from artiscope.sources.addresses import is_demo
from artiscope.studies.time_course import analysis as time_course


rule trace_time_course:
    """Each articulator's divergence before, during and after each phone."""
    input:
        segments=at(of_speaker(corpus.TOKENS)),
        signals=rules.sample_midpoints.output.signals,
        samples=rules.sample_midpoints.output.samples,
        statistics=rules.estimate_statistics.output.statistics,
    output:
        course=at(time_course.TIME_COURSE),
        durations=at(time_course.DURATIONS),
    log:
        log_of("trace_time_course/{speaker}/{dimension}d.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    script:
        "../scripts/trace_time_course.py"


rule find_roles_in_time:
    """Roles at five points of the phone, and the stretches in which each articulator is active."""
    input:
        segments=at(of_speaker(corpus.TOKENS)),
        signals=rules.sample_midpoints.output.signals,
        samples=rules.sample_midpoints.output.samples,
        statistics=rules.estimate_statistics.output.statistics,
        course=rules.trace_time_course.output.course,
    output:
        points=at(time_course.POINTS),
        activations=at(time_course.ACTIVATIONS),
    log:
        log_of("find_roles_in_time/{speaker}/{dimension}d-{threshold}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    script:
        "../scripts/find_roles_in_time.py"


rule plot_time_course:
    """Roles at five points, and when each articulator is active, in the first dimension."""
    input:
        phones=at(ema.PHONES),
        roles=at(roles.ROLES, method="dfs", dimension=FIRST_DIMENSION),
        points=at(time_course.POINTS, dimension=FIRST_DIMENSION),
        activations=at(time_course.ACTIVATIONS, dimension=FIRST_DIMENSION),
        durations=at(time_course.DURATIONS, dimension=FIRST_DIMENSION),
    output:
        figures=report(
            directory(at(time_course.TIME_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="In time, threshold {threshold}",
        ),
    log:
        log_of("plot_time_course/{speaker}/{threshold}.log"),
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
        "../scripts/plot_time_course.py"
