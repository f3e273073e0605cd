from artiscope.alignment.stage import find_takes
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.selection import select_audio, select_tracks
from artiscope.corpus.settings import AudioSettings, SpeakerLabelSettings
from artiscope.sources.manifest import source_root
from artiscope.support.files import write_json
from artiscope.workflow.jobs import job

params = snakemake.params

with job(snakemake) as outputs:
    root = source_root(snakemake.input.source, params.recordings)
    ledger = Ledger(snakemake.wildcards.aligned)
    if params.section == "speakers":
        labels = SpeakerLabelSettings(**params.settings)
        selection = select_tracks(root, labels, params.bite_recording, ledger)
    else:
        labels = AudioSettings(**params.settings)
        selection = select_audio(root, labels, ledger)
    takes, refused = find_takes(selection, labels, params.metadata)
    write_json(outputs.takes, takes)
    write_json(outputs.refused, refused)
