from pathlib import Path

from artiscope.continuum.calibration import describe, token_scores
from artiscope.continuum.fitting import FeatureSystem
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.model_files import load_model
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
    model, checksum = load_model(Path(inputs.model))
    frames = AudioFrames.load(inputs.vectors, inputs.labels)
    split = Split.load(inputs.split)
    description = describe(
        system, model, checksum, frames, split, synthetic=params.synthetic, threads=snakemake.threads
    )
    system.score(model, frames, split, split.test, snakemake.threads).save(outputs.scores)
    write_table(
        outputs.tokens, token_scores(model, description, frames, split, read_table(inputs.tokens), snakemake.threads)
    )
    write_json(outputs.description, description.model_dump())
