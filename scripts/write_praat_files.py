from artiscope.ema.signals import Signals
from artiscope.gestures.constrictions import Constriction
from artiscope.gestures.praat import write_praat_files
from artiscope.support.files import read_json
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input

with job(snakemake) as outputs:
    constrictions = [Constriction(**each) for each in read_json(inputs.constrictions)]
    tables = read_table(inputs.segments), read_table(inputs.gestures)
    write_praat_files(outputs.folder, Signals.load(inputs.signals), *tables, constrictions)
