from artiscope import layout
from artiscope.config import AudioSettings, SpeakerLabelSettings
from artiscope.corpus.label_finder import Aligned
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.stage import index_audio, index_tracks
from artiscope.pipeline.inputs import declared_results
from artiscope.pipeline.jobs import job
from artiscope.sources.manifest import source_root
from artiscope.tables import write_table

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    root = source_root(inputs.source)
    ledger = Ledger(wildcards.name)
    results = declared_results(snakemake).within(aligned=wildcards.name)
    aligned = Aligned(results.path(layout.ALIGNED), results.table(layout.ALIGNMENTS)) if inputs.aligned else None
    if wildcards.section == "speakers":
        corpus = index_tracks(root, SpeakerLabelSettings(**params.settings), ledger, params.bite_recording, aligned)
    else:
        corpus = index_audio(root, AudioSettings(**params.settings), ledger, aligned)
    write_table(outputs.utterances, corpus.utterances)
    write_table(outputs.tokens, corpus.tokens)
    write_table(outputs.phones, corpus.phones)
    ledger.save(outputs.ledger)
