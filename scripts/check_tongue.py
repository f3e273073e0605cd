from pathlib import Path

import pandas as pd

from artiscope.continuum.scoring import Continuums
from artiscope.continuum.vowels.tongue_check import acoustic_tokens, tongue_check
from artiscope.corpus.settings import ClockSettings
from artiscope.ema.signals import Signals
from artiscope.phonetics.channels import names_of
from artiscope.sources.manifest import source_root
from artiscope.studies.tokens.table import read_token_table
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    files = [*inputs.models, *(reading.path for reading in params.reads)]
    continuums = Continuums.load([Path(path) for path in files if path.endswith(".model")], snakemake.threads)
    root = source_root(inputs.source, params.recordings)
    utterances = read_table(inputs.utterances)
    tokens = read_token_table(inputs.tokens)
    clock = ClockSettings(**params.clock)
    acoustics = acoustic_tokens(root, utterances, tokens, continuums, clock, params.channel, params.ceiling)
    write_table(outputs.acoustics, acoustics)

    # At the middle of each token, where the audio is read, whatever the sampling point.
    signals = Signals.load(inputs.signals)
    positions = pd.DataFrame(signals.at(tokens, 0.5), columns=names_of(signals.channels))
    write_table(outputs.check, tongue_check(tokens, acoustics, positions, continuums, params.seed))
