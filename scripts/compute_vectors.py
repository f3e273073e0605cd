from artiscope.acoustics.extraction import extract_vectors
from artiscope.corpus.ledger import Ledger
from artiscope.sources.manifest import source_root
from artiscope.support.files import read_json
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    ledger = Ledger.load(inputs.ledger)
    root = source_root(inputs.source, params.recordings)
    utterances = read_table(inputs.utterances)
    front_end = read_json(inputs.front_end)
    extract_vectors(root, utterances, front_end, params.channel, ledger, outputs.vectors, snakemake.threads)
    ledger.save(outputs.ledger)
