from artiscope.roles.exhaustive import exhaustive_orders
from artiscope.roles.settings import SearchLimits
from artiscope.roles.statistics import Statistics
from artiscope.support.files import write_json
from artiscope.workflow.jobs import job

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
