from dataclasses import asdict

from artiscope.ema.samples import Samples
from artiscope.ema.settings import Jaw
from artiscope.ema.signals import Signals
from artiscope.gestures.measures import median_table
from artiscope.gestures.measuring import Speech, example_traces, measure_gestures
from artiscope.gestures.settings import GestureSettings
from artiscope.roles.settings import RoleSettings
from artiscope.support.files import read_json, write_json
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    speech = Speech(
        Signals.load(inputs.signals),
        Samples.load(inputs.samples),
        Samples.load(inputs.all_samples).tokens,
        read_table(inputs.segments),
        read_table(inputs.phones),
        read_json(inputs.sampling),
    )
    settings = GestureSettings(**params.settings)
    jaw = Jaw(**params.jaw) if params.jaw else None
    measured = measure_gestures(speech, settings, RoleSettings(**params.method), jaw, params.landmarks)
    write_table(outputs.signals, measured.signals)
    write_table(outputs.gestures, measured.gestures)
    write_table(outputs.lags, measured.lags)
    write_table(outputs.medians, median_table(measured.gestures))
    write_table(outputs.examples, example_traces(measured, speech.signals, params.seed))
    write_json(outputs.constrictions, list(map(asdict, measured.constrictions)))
