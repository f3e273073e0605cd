from artiscope.continuum.answers import Answers, answers_file
from artiscope.continuum.calibration import describe, token_scores
from artiscope.continuum.fitting import FeatureSystem
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.settings import Scale
from artiscope.continuum.split import Split
from artiscope.continuum.systems import SYSTEMS
from artiscope.support.files import write_json
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    system = FeatureSystem(SYSTEMS[wildcards.system], wildcards.feature, Scale(**params.scale))
    answers = Answers.load(answers_file(inputs.answers, system))
    frames = AudioFrames.load(inputs.vectors, inputs.labels)
    split = Split.load(inputs.split)
    description = describe(system, answers, frames, split, synthetic=params.synthetic)
    answers.scores(system, frames, split.test).save(outputs.scores)
    write_table(outputs.tokens, token_scores(answers, description, frames, read_table(inputs.tokens)))
    write_json(outputs.description, description.model_dump())
