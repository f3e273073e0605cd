from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.roles.settings import RoleSettings
from artiscope.studies.coarticulation.slopes import (
    Surroundings,
    coarticulation_table,
    phone_means,
    vowel_coarticulation_table,
)
from artiscope.studies.tokens.table import read_token_table
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    samples = Samples.load(inputs.samples)
    tokens = samples.rows_of(read_token_table(inputs.tokens))
    means = phone_means(samples, Signals.load(inputs.signals), read_table(inputs.segments))
    around = Surroundings.of(samples, tokens, means, RoleSettings(**params.method), params.seed)
    write_table(outputs.coarticulation, coarticulation_table(around))
    write_table(outputs.by_vowels, vowel_coarticulation_table(around))
