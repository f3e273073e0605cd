from artiscope.alignment.stage import align_recordings
from artiscope.config import AlignmentSettings, AudioSettings, SpeakerLabelSettings
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.selection import select_audio, select_tracks
from artiscope.pipeline.jobs import job
from artiscope.sources.manifest import source_root
from artiscope.tables import write_table

inputs = snakemake.input
settings = snakemake.params.settings

with job(snakemake) as outputs:
    root = source_root(inputs.source)
    ledger = Ledger(snakemake.wildcards.aligned)
    if settings["section"] == "speakers":
        labels = SpeakerLabelSettings(**settings["corpus"])
        selection = select_tracks(root, labels, settings["bite_recording"], ledger)
    else:
        labels = AudioSettings(**settings["corpus"])
        selection = select_audio(root, labels, ledger)
    table = align_recordings(selection, labels, AlignmentSettings(**settings["alignment"]), outputs.labels)
    write_table(outputs.alignments, table)
