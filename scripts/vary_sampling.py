from artiscope.checks.timing import better_lag
from artiscope.checks.verdicts import Verdict
from artiscope.ema.frames import Frames
from artiscope.ema.placement.fitting import Placement
from artiscope.ema.samples import Samples
from artiscope.ema.settings import SamplingSettings, Smoothing
from artiscope.studies.sensitivity.changes import other_samples, save_others
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    others = other_samples(
        Frames.load(inputs.frames),
        Placement.load(inputs.placement),
        read_table(inputs.segments),
        read_table(inputs.findings),
        Samples.load(inputs.samples),
        SamplingSettings(**params.settings),
        Smoothing(**params.smoothing),
        better_lag(Verdict.load_all(inputs.verdicts)),
    )
    save_others(outputs.others, others)
