from artiscope.config import Smoothing, TrackSettings
from artiscope.ema.extraction import extract_frames
from artiscope.labelling.ledger import Ledger
from artiscope.sources.manifest import source_root
from artiscope.study.jobs import job
from artiscope.tables import read_table

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log[0]):
    ledger = Ledger.load(inputs.ledger)
    recordings, tokens = read_table(inputs.recordings), read_table(inputs.tokens)
    settings, smoothing = TrackSettings(**params.settings), Smoothing(**params.smoothing)
    extract_frames(source_root(inputs.source), recordings, tokens, settings, smoothing, ledger).save(outputs.frames)
    ledger.save(outputs.ledger)
