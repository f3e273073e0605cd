from artiscope.config import Scale
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.grid import try_parameters
from artiscope.continuum.split import Split
from artiscope.continuum.systems import System
from artiscope.files import write_json
from artiscope.study.jobs import job

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake.log[0]):
    system = System(wildcards.system, wildcards.feature, Scale(**params.scale))
    trial = try_parameters(
        system,
        params.parameters,
        lambda: (AudioFrames.load(inputs.frames), Split.load(inputs.split)),
        engine=params.engine,
        threads=snakemake.threads,
        memory_mb=snakemake.resources.mem_mb,
    )
    write_json(outputs.trial, trial)
