from artiscope.corpus.ledger import Ledger
from artiscope.ema.extraction import extract_frames
from artiscope.ema.settings import Smoothing, TrackSettings
from artiscope.sources.manifest import source_root
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    ledger = Ledger.load(inputs.ledger)
    utterances = read_table(inputs.utterances)
    settings = TrackSettings(**params.settings)
    smoothing = Smoothing(**params.smoothing)
    extract_frames(source_root(inputs.source, params.recordings), utterances, settings, smoothing, ledger).save(
        outputs.frames
    )
    ledger.save(outputs.ledger)
