from artiscope.config import Scale
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.geometry import geometry_table
from artiscope.continuum.split import Split
from artiscope.study.jobs import job
from artiscope.tables import write_table

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log[0]):
    scales = {feature: Scale(**scale) for feature, scale in params.scales.items()}
    write_table(
        outputs.geometry, geometry_table(AudioFrames.load(inputs.frames), Split.load(inputs.split).training, scales)
    )
