from artiscope.config import RoleSettings, SamplingSettings, Smoothing
from artiscope.corpus.ledger import Ledger
from artiscope.ema.cleaning import Centring
from artiscope.ema.frames import Frames
from artiscope.files import read_json
from artiscope.pipeline.jobs import job
from artiscope.roles.samples import Samples
from artiscope.roles.statistics import Statistics
from artiscope.studies.sensitivity import other_samples, sensitivity_table
from artiscope.studies.subsamples import split_half, tokens_needed
from artiscope.tables import read_table, write_table

inputs, params, threshold = snakemake.input, snakemake.params, float(snakemake.wildcards.threshold)

with job(snakemake) as outputs:
    samples, statistics = Samples.load(inputs.samples), Statistics.load(inputs.statistics)
    others = other_samples(
        Centring.load(inputs.centring).applied(Frames.load(inputs.frames)),
        read_table(inputs.segments),
        read_table(inputs.findings),
        SamplingSettings(**params.settings),
        Smoothing(**params.smoothing),
        read_json(inputs.sampling)["grand"],
        Ledger.load(inputs.ledger),
    )
    write_table(outputs.sensitivity, sensitivity_table(statistics, others, RoleSettings(**params.method), threshold))
    write_table(outputs.tokens_needed, tokens_needed(samples, statistics, threshold, params.seed))
    write_table(outputs.split_half, split_half(samples, statistics, threshold, params.seed))
