from artiscope.continuum.fitting import FeatureSystem
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.grid import choose_parameters
from artiscope.continuum.model_files import save_model
from artiscope.continuum.settings import Scale
from artiscope.continuum.split import Split
from artiscope.continuum.systems import SYSTEMS
from artiscope.support.files import read_json, write_json
from artiscope.support.memory import fit_memory_mb
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    system = FeatureSystem(SYSTEMS[wildcards.system], wildcards.feature, Scale(**params.scale))
    trials = [read_json(trial) for trial in inputs.trials]
    model, fit = system.train(
        system.training_set(AudioFrames.load(inputs.vectors, inputs.labels), Split.load(inputs.split)),
        choose_parameters(trials) if trials else params.parameters,
        engine=params.engine,
        threads=snakemake.threads,
        memory_mb=fit_memory_mb(snakemake.resources),
    )
    save_model(model, outputs.model, outputs.binary)
    write_json(outputs.fit, fit)
