from itertools import product

from artiscope.roles.agreement import critical_counts, mean_agreement, speaker_agreement
from artiscope.roles.analysis import ROLES, SPLIT_HALF
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake).within(method="dfs")
    roles = {}
    split_halves = {}
    for speaker, dimension, threshold in product(params.speakers, params.dimensions, params.thresholds):
        own = results.within(speaker=speaker, dimension=dimension, threshold=threshold)
        roles[speaker, dimension, threshold] = own.table(ROLES)
        split_halves[speaker, dimension, threshold] = own.table(SPLIT_HALF).same_set[0]
    pairs = speaker_agreement(roles, split_halves)
    write_table(outputs.agreement, pairs)
    write_table(outputs.means, mean_agreement(pairs))
    write_table(outputs.counts, critical_counts(roles))
