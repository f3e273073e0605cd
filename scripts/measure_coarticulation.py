from artiscope.config import RoleSettings
from artiscope.ema.signals import Signals
from artiscope.pipeline.jobs import job
from artiscope.roles.samples import Samples
from artiscope.studies.coarticulation import coarticulation_table, phone_means
from artiscope.studies.token_table import read_token_table
from artiscope.tables import read_table, write_table

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    samples = Samples.load(inputs.samples)
    tokens = samples.rows_of(read_token_table(inputs.tokens))
    means = phone_means(samples, Signals.load(inputs.signals), read_table(inputs.segments))
    table = coarticulation_table(samples, tokens, means, RoleSettings(**params.method), params.seed)
    write_table(outputs.coarticulation, table)
