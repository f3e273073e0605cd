from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.roles.statistics import Statistics
from artiscope.studies.time_course.tracing import activations, roles_at_points
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
threshold = float(snakemake.wildcards.threshold)

with job(snakemake) as outputs:
    signals = Signals.load(inputs.signals)
    samples = Samples.load(inputs.samples)
    segments = read_table(inputs.segments)
    write_table(
        outputs.points, roles_at_points(signals, segments, samples, Statistics.load(inputs.statistics), threshold)
    )
    write_table(outputs.activations, activations(read_table(inputs.course), threshold))
