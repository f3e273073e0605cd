from artiscope.ema import analysis as ema
from artiscope.ema.analysis import grand_of
from artiscope.gestures import analysis as gestures
from artiscope.roles import analysis as roles
from artiscope.sources.addresses import is_demo
from artiscope.studies.phones import analysis as phones
from artiscope.studies.time_course import analysis as time_course
from artiscope.studies.tokens import analysis as tokens

HEADLINE = {
    "dimension": FIRST_DIMENSION,
    "threshold": CONFIG.roles.headline_threshold(FIRST_DIMENSION),
    "method": "dfs",
}


rule describe_phones:
    """Where each phone lies, what pulls on it, whether it is two things, and how its tokens move."""
    input:
        tokens=rules.tabulate_tokens.output.tokens,
        signals=rules.sample_midpoints.output.signals,
        samples=rules.sample_midpoints.output.samples,
        outliers=rules.sample_midpoints.output.outliers,
    output:
        positions=at(phones.POSITIONS),
        pulls=at(phones.PULLS),
        kinds=at(phones.KINDS),
        means=at(phones.MEAN_TRAJECTORIES),
        examples=at(phones.EXAMPLES),
    log:
        log_of("describe_phones/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        grand=lambda w: grand_of(CONFIG, STUDY.speakers[w.speaker]),
        seed=CONFIG.seed,
    script:
        "../scripts/describe_phones.py"


rule plot_phones:
    """The report's view of each example phone, as a figure for a paper."""
    input:
        rules.describe_phones.output,
        every(ema.PHONES, ema.PORTRAIT, tokens.SPEAKER_TOKENS, gestures.GESTURES),
        every(roles.ROLES, time_course.TIME_COURSE, **HEADLINE),
    output:
        figures=report(
            directory(at(phones.PHONE_FIGURES)), patterns=FIGURE_FILES, category="{speaker}", subcategory="Phones"
        ),
    log:
        log_of("plot_phones/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        examples=lambda w: STUDY.speakers[w.speaker].example_phones,
        headline=constant(HEADLINE),
        look=FIGURES,
        synthetic=lambda w: is_demo(STUDY.speakers[w.speaker].source),
    script:
        "../scripts/plot_phones.py"
