from snakemake.utils import min_version

min_version("9.27")

# A file given with --configfile stands alone: the demo's entries must not leak into it.
if not workflow.overwrite_configfiles:

    configfile: "config.yaml"


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/ema.smk"
include: "rules/roles.smk"
include: "rules/studies.smk"
include: "rules/continuum.smk"
include: "rules/vowels.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        STUDY.public_results(),


include: "rules/tracking.smk"
