from artiscope.acoustics.extraction import audio_listing
from artiscope.sources.manifest import source_root
from artiscope.support.files import write_json
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

with job(snakemake) as outputs:
    root = source_root(snakemake.input.source, snakemake.params.recordings)
    write_json(outputs.audio, audio_listing(root, read_table(snakemake.input.utterances)))
