from pathlib import Path

from artiscope.continuum.answers import Fitted, answer_for_corpus, answers_file
from artiscope.continuum.calibration import middle_rows
from artiscope.continuum.fitting import FeatureSystem
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.model_files import load_model
from artiscope.continuum.settings import Scale
from artiscope.continuum.split import Split
from artiscope.continuum.systems import SYSTEMS
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input

with job(snakemake) as outputs:
    fitted = []
    for path in map(Path, inputs.models):
        feature = path.parent.name
        system = FeatureSystem(SYSTEMS[path.stem], feature, Scale(**snakemake.params.scales[feature]))
        fitted.append(Fitted(system, *load_model(path)))
    frames = AudioFrames.load(inputs.vectors, inputs.labels)
    token_rows = middle_rows(frames, read_table(inputs.tokens)).to_numpy()
    answers = answer_for_corpus(fitted, frames, Split.load(inputs.split), token_rows, snakemake.threads)
    outputs.answers.mkdir()
    for each, own in zip(fitted, answers, strict=True):
        own.save(answers_file(outputs.answers, each.system))
