from artiscope.config import SearchLimits
from artiscope.files import write_json
from artiscope.roles.exhaustive import exhaustive_orders, search_depth
from artiscope.roles.statistics import Statistics
from artiscope.study.jobs import job

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake.log[0]):
    statistics, limits = Statistics.load(inputs.statistics), SearchLimits(**params.limits)
    phones, threshold = statistics.searched(), statistics.dependence_threshold
    search_depth(phones, threshold, limits)  # so that every share refuses at once if any must
    share = dict(list(phones.items())[int(wildcards.share) - 1 :: int(wildcards.shares)])
    write_json(outputs.orders, exhaustive_orders(share, threshold, limits))
