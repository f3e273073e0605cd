from artiscope.demo.generate import generate
from artiscope.workflow.jobs import job

params = snakemake.params

with job(snakemake) as outputs:
    generate(params.source, outputs.folder, params.seed)
