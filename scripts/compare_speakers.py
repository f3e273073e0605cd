from itertools import product

from artiscope.roles.comparisons import speaker_agreement
from artiscope.study.jobs import job
from artiscope.tables import read_table, write_table

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log[0]):
    keys = product(params.speakers, params.dimensions, params.thresholds)
    roles = dict(zip(keys, map(read_table, inputs.roles), strict=True))
    write_table(outputs.agreement, speaker_agreement(roles))
