from artiscope.config import Scale
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.geometry import geometry_table
from artiscope.continuum.split import Split
from artiscope.pipeline.jobs import job
from artiscope.tables import write_table

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    scales = {feature: Scale(**scale) for feature, scale in params.scales.items()}
    write_table(
        outputs.geometry,
        geometry_table(AudioFrames.load(inputs.vectors, inputs.labels), Split.load(inputs.split).training, scales),
    )
