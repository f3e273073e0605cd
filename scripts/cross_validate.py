from artiscope.config import RoleSettings, SearchLimits
from artiscope.pipeline.jobs import job
from artiscope.roles.held_out import held_out_table
from artiscope.roles.samples import Samples
from artiscope.tables import read_table, write_table

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    table = held_out_table(
        Samples.load(inputs.samples),
        read_table(inputs.phones),
        int(wildcards.dimension),
        RoleSettings(**params.method),
        SearchLimits(**params.limits),
        float(wildcards.threshold),
        folds=params.folds,
        seed=params.seed,
    )
    write_table(outputs.held_out, table)
