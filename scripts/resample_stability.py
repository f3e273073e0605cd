from artiscope.config import RoleSettings
from artiscope.roles.samples import Samples
from artiscope.roles.stability import stability_table
from artiscope.study.jobs import job
from artiscope.tables import write_table

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake.log[0]):
    table = stability_table(
        Samples.load(inputs.samples),
        int(wildcards.dimension),
        RoleSettings(**params.method),
        float(wildcards.threshold),
        resamples=params.resamples,
        seed=params.seed,
    )
    write_table(outputs.stability, table)
