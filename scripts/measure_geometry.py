from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.geometry import geometry_table
from artiscope.continuum.settings import Scale
from artiscope.continuum.split import Split
from artiscope.tables import write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    scales = {feature: Scale(**scale) for feature, scale in params.scales.items()}
    write_table(
        outputs.geometry,
        geometry_table(AudioFrames.load(inputs.vectors, inputs.labels), Split.load(inputs.split).training, scales),
    )
