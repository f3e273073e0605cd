from artiscope.continuum.fitting import FeatureSystem
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.grid import try_parameters
from artiscope.continuum.settings import Scale
from artiscope.continuum.split import Split
from artiscope.continuum.systems import SYSTEMS
from artiscope.support.files import write_json
from artiscope.support.memory import fit_memory_mb
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    system = FeatureSystem(SYSTEMS[wildcards.system], wildcards.feature, Scale(**params.scale))
    trial = try_parameters(
        system,
        params.parameters,
        lambda: (AudioFrames.load(inputs.vectors, inputs.labels), Split.load(inputs.split)),
        engine=params.engine,
        threads=snakemake.threads,
        memory_mb=fit_memory_mb(snakemake.resources),
    )
    write_json(outputs.trial, trial)
