from artiscope.alignment.analysis import ALIGNED, ALIGNMENTS
from artiscope.corpus.aligned import Aligned
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.selection import select_audio
from artiscope.corpus.settings import AudioSettings, SpeakerLabelSettings
from artiscope.corpus.stage import index_audio, index_tracks
from artiscope.sources.manifest import source_root
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    root = source_root(inputs.source, params.recordings)
    ledger = Ledger(wildcards.name)
    results = declared_results(snakemake).within(aligned=wildcards.name)
    aligned = Aligned(results.path(ALIGNED), results.table(ALIGNMENTS)) if inputs.aligned else None
    if wildcards.section == "speakers":
        corpus = index_tracks(root, SpeakerLabelSettings(**params.settings), ledger, params.bite_recording, aligned)
    else:
        settings = AudioSettings(**params.settings)
        corpus = index_audio(select_audio(root, settings, ledger), settings, aligned)
    write_table(outputs.utterances, corpus.utterances)
    write_table(outputs.tokens, corpus.tokens)
    write_table(outputs.phones, corpus.phones)
    ledger.save(outputs.ledger)
