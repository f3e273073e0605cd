from dataclasses import replace

from artiscope.acoustics.extraction import extract_vectors, listed_sources
from artiscope.corpus.ledger import Ledger
from artiscope.sources.manifest import source_root
from artiscope.support.files import read_json
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    ledger = Ledger(snakemake.wildcards.corpus)
    root = source_root(inputs.source, params.recordings)
    audio = read_json(inputs.audio)
    front_end = read_json(inputs.front_end)
    sources = listed_sources(root, audio)
    extract_vectors(sources, front_end, ledger, outputs.vectors, snakemake.threads, is_for_training=params.train)
    # Without the name, so that it holds if the corpus is renamed.
    replace(ledger, subject="").save(outputs.ledger)
