from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.studies.phones.examples import trace_phones
from artiscope.studies.phones.tables import kind_table, position_table, pull_table
from artiscope.studies.tokens.table import read_token_table
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    samples = Samples.load(inputs.samples)
    tokens = samples.rows_of(read_token_table(inputs.tokens))
    write_table(outputs.positions, position_table(samples, params.grand), digits=6)
    write_table(outputs.pulls, pull_table(samples, tokens), digits=6)
    write_table(outputs.kinds, kind_table(samples, tokens), digits=6)
    outliers = read_table(inputs.outliers).token
    means, examples = trace_phones(Signals.load(inputs.signals), samples, tokens, outliers, params.seed)
    write_table(outputs.means, means, digits=6)
    examples.save(outputs.examples)
