from artiscope.ema.samples import Samples
from artiscope.papers.held_out import held_out_table
from artiscope.roles.settings import RoleSettings, SearchLimits
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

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
