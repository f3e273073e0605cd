from artiscope.ema.samples import Samples
from artiscope.roles.settings import RoleSettings
from artiscope.roles.stability import assess_stability, split_half
from artiscope.roles.statistics import Statistics
from artiscope.tables import write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    samples = Samples.load(inputs.samples)
    statistics = Statistics.load(inputs.statistics)
    threshold = float(snakemake.wildcards.threshold)
    method = RoleSettings(**params.method)
    stability = assess_stability(
        samples, statistics.dimension, method, threshold, resamples=params.resamples, seed=params.seed
    )
    write_table(outputs.stability, stability.articulators)
    write_table(outputs.chance, stability.chance)
    write_table(outputs.split_half, split_half(samples, statistics, threshold, params.seed))
