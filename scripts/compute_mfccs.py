from artiscope.config import AudioSettings
from artiscope.continuum.extraction import extract_audio_frames
from artiscope.labelling.ledger import Ledger
from artiscope.sources.manifest import source_root
from artiscope.study.jobs import job
from artiscope.tables import write_table

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake.log[0]):
    ledger, settings = Ledger(wildcards.corpus), AudioSettings(**params.audio["settings"])
    extract_audio_frames(source_root(inputs.source), settings, ledger).save(outputs.frames)
    write_table(outputs.excluded, ledger.table())
    ledger.save(outputs.ledger)
