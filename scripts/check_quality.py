from artiscope.ema.frames import Frames
from artiscope.ema.quality import check_quality
from artiscope.labelling.ledger import Ledger
from artiscope.study.jobs import job
from artiscope.tables import read_table, write_table

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake.log[0]):
    ledger, recordings = Ledger.load(inputs.ledger), read_table(inputs.recordings)
    kept = set(recordings.utterance[recordings.keep])
    write_table(outputs.findings, check_quality(Frames.load(inputs.frames), read_table(inputs.tokens), kept, ledger))
    write_table(outputs.excluded, ledger.table())
    ledger.save(outputs.ledger)
