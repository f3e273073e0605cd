from artiscope.sources.fetch import fetch
from artiscope.study.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake.log[0]):
    fetch(params.source, outputs.folder, expected=params.sha256, downloads=params.downloads)
