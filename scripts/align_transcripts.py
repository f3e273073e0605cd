from artiscope.alignment.settings import AlignmentSettings
from artiscope.alignment.stage import align_recordings
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.selection import select_audio, select_tracks
from artiscope.corpus.settings import AudioSettings, SpeakerLabelSettings
from artiscope.sources.manifest import source_root
from artiscope.tables import write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params
settings = params.settings

with job(snakemake) as outputs:
    root = source_root(inputs.source, params.recordings)
    ledger = Ledger(snakemake.wildcards.aligned)
    if settings["section"] == "speakers":
        labels = SpeakerLabelSettings(**settings["corpus"])
        selection = select_tracks(root, labels, settings["bite_recording"], ledger)
    else:
        labels = AudioSettings(**settings["corpus"])
        selection = select_audio(root, labels, ledger)
    table = align_recordings(selection, labels, AlignmentSettings(**settings["alignment"]), outputs.labels)
    write_table(outputs.alignments, table)
