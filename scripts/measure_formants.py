from artiscope.acoustics.formants import corpus_formants
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.tables import paired
from artiscope.sources.manifest import source_root
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    utterances = paired(read_table(inputs.utterances))
    usable = utterances[~utterances.utterance.isin(Ledger.load(inputs.ledger).excluded)]
    speakers = sorted(set(usable.speaker))[int(snakemake.wildcards.batch) :: params.batches]
    formants = corpus_formants(
        source_root(inputs.source, params.recordings),
        usable[usable.speaker.isin(speakers)],
        read_table(inputs.tokens),
        params.channel,
        params.ceiling,
    )
    write_table(outputs.formants, formants)
