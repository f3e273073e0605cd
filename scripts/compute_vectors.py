from artiscope.acoustics.extraction import extract_vectors
from artiscope.acoustics.vectors import MFCC
from artiscope.corpus.ledger import Ledger
from artiscope.pipeline.jobs import job
from artiscope.sources.manifest import source_root
from artiscope.tables import read_table

inputs, params = snakemake.input, snakemake.params

with job(snakemake) as outputs:
    ledger = Ledger.load(inputs.ledger)
    vectors = extract_vectors(source_root(inputs.source), read_table(inputs.utterances), MFCC, params.channel, ledger)
    vectors.save(outputs.vectors)
    ledger.save(outputs.ledger)
