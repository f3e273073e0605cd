from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.roles.statistics import Statistics
from artiscope.studies.time_course.tracing import median_durations, time_course
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input

with job(snakemake) as outputs:
    signals = Signals.load(inputs.signals)
    samples = Samples.load(inputs.samples)
    segments = read_table(inputs.segments)
    write_table(outputs.durations, median_durations(segments, samples))
    course = time_course(signals, segments, samples, Statistics.load(inputs.statistics))
    write_table(outputs.course, course)
