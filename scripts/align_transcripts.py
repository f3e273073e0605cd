from artiscope.alignment.settings import AlignerSettings
from artiscope.alignment.stage import align_takes
from artiscope.sources.manifest import source_root
from artiscope.support.files import read_json, write_json
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    root = source_root(inputs.source, params.recordings)
    settings = AlignerSettings(**params.settings)
    rows = align_takes(read_json(inputs.takes), root, settings, snakemake.wildcards.aligned, outputs.labels)
    write_json(outputs.rows, rows)
