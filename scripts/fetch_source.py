import os

from artiscope.pipeline.jobs import job, own_record
from artiscope.sources.fetch import fetch

params = snakemake.params

with job(snakemake) as outputs:
    source = os.environ[params.url_variable] if params.url_variable else params.source
    checksum = own_record(snakemake).files.get(source)
    fetch(source, outputs.folder, expected=params.sha256, downloads=params.downloads, known=checksum)
