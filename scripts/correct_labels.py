from artiscope.config import SpeakerLabelSettings
from artiscope.ema.labels import collect_labels
from artiscope.labelling.ledger import Ledger
from artiscope.sources.manifest import source_root
from artiscope.study.jobs import job
from artiscope.tables import write_table

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake.log[0]):
    ledger, settings = Ledger(wildcards.speaker), SpeakerLabelSettings(**params.labels["settings"])
    labels = collect_labels(source_root(inputs.source), settings, ledger, params.labels["bite_recording"])
    write_table(outputs.recordings, labels.recordings)
    write_table(outputs.tokens, labels.tokens)
    write_table(outputs.phones, labels.phones)
    ledger.save(outputs.ledger)
