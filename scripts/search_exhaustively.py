from artiscope.config import SearchLimits
from artiscope.files import write_json
from artiscope.pipeline.jobs import job
from artiscope.roles.exhaustive import exhaustive_orders
from artiscope.roles.statistics import Statistics

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    statistics = Statistics.load(inputs.statistics)
    limits = SearchLimits(**params.limits)
    phones = statistics.searched()
    threshold = statistics.dependence_threshold
    share = int(wildcards.share)
    shares = int(wildcards.shares)
    write_json(outputs.orders, exhaustive_orders(phones, threshold, limits, share=share, shares=shares))
