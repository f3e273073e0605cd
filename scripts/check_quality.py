from artiscope.corpus.ledger import Ledger
from artiscope.ema.frames import Frames
from artiscope.ema.quality import check_quality
from artiscope.pipeline.jobs import job
from artiscope.tables import read_table, write_table

inputs = snakemake.input

with job(snakemake) as outputs:
    ledger = Ledger.load(inputs.ledger)
    utterances = read_table(inputs.utterances)
    kept = set(utterances.utterance[utterances.keep])
    write_table(outputs.findings, check_quality(Frames.load(inputs.frames), read_table(inputs.tokens), kept, ledger))
    write_table(outputs.excluded, ledger.table())
    ledger.save(outputs.ledger)
