from snakemake.utils import min_version

from artiscope.workflow.run import Run

min_version("9.27")

RUN = Run(workflow, logger)

# A file given with --configfile stands alone: the demo's entries must not leak into it.
if not RUN.internals.was_given_a_config:

    configfile: "config.yaml"


include: "rules/common.smk"
include: "rules/sources.smk"
include: "rules/alignment.smk"
include: "rules/corpus.smk"
include: "rules/ema.smk"
include: "rules/acoustics.smk"
include: "rules/roles.smk"
include: "rules/gestures.smk"
include: "rules/tokens.smk"
include: "rules/time_course.smk"
include: "rules/coarticulation.smk"
include: "rules/sensitivity.smk"
include: "rules/comparisons.smk"
include: "rules/phones.smk"
include: "rules/continuum.smk"
include: "rules/vowels.smk"
include: "rules/papers.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        STUDY.wanted_results(),


RUN.track()


onstart:
    RUN.start()


onsuccess:
    RUN.succeed(log)


onerror:
    RUN.fail(log)
