from artiscope.config import SamplingSettings, Smoothing
from artiscope.ema.cleaning import Centring
from artiscope.ema.frames import Frames
from artiscope.pipeline.jobs import job
from artiscope.roles.samples import Samples
from artiscope.studies.sensitivity import other_samples, save_others
from artiscope.tables import read_table

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    others = other_samples(
        Centring.load(inputs.centring).applied(Frames.load(inputs.frames)),
        read_table(inputs.segments),
        read_table(inputs.findings),
        Samples.load(inputs.samples),
        SamplingSettings(**params.settings),
        Smoothing(**params.smoothing),
    )
    save_others(outputs.others, others)
