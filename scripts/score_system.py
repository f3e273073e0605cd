from pathlib import Path

from artiscope.config import Scale
from artiscope.continuum.calibration import describe
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.split import Split
from artiscope.continuum.systems import System
from artiscope.files import write_json
from artiscope.study.jobs import job
from artiscope.svm.model import Model

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake.log[0]):
    system = System(wildcards.system, wildcards.feature, Scale(**params.scale))
    model, frames, split = Model.load(inputs.model), AudioFrames.load(inputs.frames), Split.load(inputs.split)
    description = describe(
        system, model, Path(inputs.model), frames, split, synthetic=params.synthetic, threads=snakemake.threads
    )
    system.score(model, frames, split, split.test, snakemake.threads).save(outputs.scores)
    write_json(outputs.description, description.model_dump())
