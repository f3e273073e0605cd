from dataclasses import asdict

from artiscope.ema.settings import Jaw
from artiscope.gestures.measures import median_table
from artiscope.gestures.measuring import Speech, example_traces, measure_gestures
from artiscope.gestures.onsets import stability_table
from artiscope.gestures.settings import GestureSettings
from artiscope.roles.settings import RoleSettings
from artiscope.support.files import write_json
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    speech = Speech.load(declared_results(snakemake))
    settings = GestureSettings(**params.settings)
    jaw = Jaw(**params.jaw) if params.jaw else None
    measured = measure_gestures(speech, settings, RoleSettings(**params.method), jaw, params.landmarks)
    write_table(outputs.signals, measured.signals)
    write_table(outputs.gestures, measured.gestures)
    write_table(outputs.lags, measured.lags)
    write_table(outputs.onsets, measured.onsets)
    write_table(outputs.stability, stability_table(measured.onsets, params.seed))
    write_table(outputs.medians, median_table(measured.gestures))
    write_table(outputs.examples, example_traces(measured, speech.signals, params.seed))
    write_json(outputs.constrictions, list(map(asdict, measured.constrictions)))
