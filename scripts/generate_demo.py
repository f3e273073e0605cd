from artiscope.demo.generate import generate
from artiscope.study.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake.log[0]):
    generate(params.source, outputs.folder, params.seed)
