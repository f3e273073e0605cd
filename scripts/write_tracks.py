from artiscope.ema.signals import Signals
from artiscope.gestures.measuring import track_tables
from artiscope.tables import write_in_parts
from artiscope.workflow.jobs import job

with job(snakemake) as outputs:
    write_in_parts(outputs.tracks, track_tables(Signals.load(snakemake.input.signals)), digits=7)
