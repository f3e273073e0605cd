from artiscope.ema.grand import grand_distribution
from artiscope.ema.samples import Samples
from artiscope.roles.correlations import correlation_table
from artiscope.roles.estimation import estimate
from artiscope.roles.settings import RoleSettings
from artiscope.roles.shifts import shift_table
from artiscope.tables import write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    samples = Samples.load(inputs.samples)
    method = RoleSettings(**params.method)
    dimension = int(wildcards.dimension)
    articulators, columns = samples.articulators(dimension)
    statistics = estimate(samples, dimension, method)
    write_table(outputs.shifts, shift_table(statistics))
    write_table(
        outputs.correlations,
        correlation_table(grand_distribution(samples, columns, method.grand), articulators, method),
    )
    statistics.save(outputs.statistics)
