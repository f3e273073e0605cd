import os

from artiscope.sources.fetch import describe_folder, fetch
from artiscope.workflow.jobs import job, own_record

params = snakemake.params

with job(snakemake) as outputs:
    if params.recordings:
        checksum = own_record(snakemake).files[params.recordings.path]
        describe_folder(params.recordings, checksum, outputs.folder, expected=params.sha256)
    else:
        source = os.environ[params.url_variable] if params.url_variable else params.reads[0].path
        fetch(source, outputs.folder, expected=params.sha256, downloads=params.downloads)
