from artiscope.config import RoleSettings
from artiscope.pipeline.jobs import job
from artiscope.roles.samples import Samples
from artiscope.roles.stability import stability_table
from artiscope.tables import write_table

inputs, params, wildcards = snakemake.input, snakemake.params, snakemake.wildcards

with job(snakemake) as outputs:
    table = stability_table(
        Samples.load(inputs.samples),
        int(wildcards.dimension),
        RoleSettings(**params.method),
        float(wildcards.threshold),
        resamples=params.resamples,
        seed=params.seed,
    )
    write_table(outputs.stability, table)
