from artiscope.config import Scale
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.grid import choose_parameters
from artiscope.continuum.split import Split
from artiscope.continuum.systems import System
from artiscope.files import read_json, write_json
from artiscope.study.jobs import job

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake.log[0]):
    system = System(wildcards.system, wildcards.feature, Scale(**params.scale))
    trials = [read_json(trial) for trial in inputs.trials]
    model, fit = system.train(
        system.training_set(AudioFrames.load(inputs.frames), Split.load(inputs.split)),
        choose_parameters(trials) if trials else params.parameters,
        engine=params.engine,
        threads=snakemake.threads,
        memory_mb=snakemake.resources.mem_mb,
    )
    model.save(outputs.model)
    write_json(outputs.fit, fit)
