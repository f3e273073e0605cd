from artiscope.config import SearchLimits
from artiscope.files import write_json
from artiscope.pipeline.jobs import job
from artiscope.roles.exhaustive import exhaustive_orders
from artiscope.roles.statistics import Statistics

inputs, params, wildcards = snakemake.input, snakemake.params, snakemake.wildcards

with job(snakemake) as outputs:
    statistics, limits = Statistics.load(inputs.statistics), SearchLimits(**params.limits)
    phones, threshold = statistics.searched(), statistics.dependence_threshold
    share, shares = int(wildcards.share), int(wildcards.shares)
    write_json(outputs.orders, exhaustive_orders(phones, threshold, limits, share=share, shares=shares))
