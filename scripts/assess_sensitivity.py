from pathlib import Path

from artiscope.ema.samples import Samples
from artiscope.roles.settings import RoleSettings
from artiscope.roles.statistics import Statistics
from artiscope.studies.sensitivity.changes import load_others
from artiscope.studies.sensitivity.survival import sensitivity_table, tokens_needed
from artiscope.tables import write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params
threshold = float(snakemake.wildcards.threshold)

with job(snakemake) as outputs:
    samples = Samples.load(inputs.samples)
    statistics = Statistics.load(inputs.statistics)
    others = load_others(Path(inputs.others))
    write_table(outputs.sensitivity, sensitivity_table(statistics, others, RoleSettings(**params.method), threshold))
    write_table(outputs.tokens_needed, tokens_needed(samples, statistics, threshold, params.seed))
