from artiscope.continuum.headcount import require_splittable
from artiscope.continuum.settings import SplitSettings
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.selection import select_audio
from artiscope.corpus.settings import AudioSettings
from artiscope.sources.manifest import source_root
from artiscope.support.files import write_json
from artiscope.workflow.jobs import job

params = snakemake.params

with job(snakemake) as outputs:
    labels = AudioSettings(**params.labels)
    root = source_root(snakemake.input.source, params.recordings)
    selection = select_audio(root, labels, Ledger(snakemake.wildcards.corpus))
    speakers = require_splittable(selection, labels, SplitSettings(**params.settings), aligns=params.aligns)
    write_json(outputs.speakers, speakers)
