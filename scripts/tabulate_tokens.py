from artiscope.ema.placement.fitting import Placement
from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.studies.tokens.settings import TokenSettings
from artiscope.studies.tokens.table import tabulate_tokens, trajectories
from artiscope.support.files import read_json, write_json
from artiscope.tables import read_table, write_in_parts, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    signals = Signals.load(inputs.signals)
    tabulated = tabulate_tokens(
        wildcards.speaker,
        read_table(inputs.segments),
        read_table(inputs.utterances),
        signals,
        Placement.load(inputs.placement).ranks,
        Samples.load(inputs.samples),
        TokenSettings(**params.settings),
        phones=read_table(inputs.phones),
        point=params.point,
        is_labelled_throughout=read_json(inputs.sampling)["is_labelled_throughout"],
    )
    write_table(outputs.tokens, tabulated.tokens)
    write_table(outputs.without_metadata, tabulated.without_metadata)
    write_json(outputs.notes, tabulated.notes)
    write_in_parts(outputs.trajectories, trajectories(signals, tabulated.tokens), digits=6)
