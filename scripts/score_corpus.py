from pathlib import Path

from artiscope.continuum.scoring import Continuums
from artiscope.continuum.vowels.scores import score_tokens
from artiscope.continuum.vowels.tabulating import checked_tokens
from artiscope.continuum.vowels.tokens import vowels_of
from artiscope.corpus.analysis import UTTERANCES, of_corpus
from artiscope.corpus.tables import audio_sources
from artiscope.sources.manifest import source_root
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    files = [*inputs.models, *(reading.path for reading in params.reads)]
    continuums = Continuums.load([Path(path) for path in files if path.endswith(".model")], snakemake.threads)
    sources = audio_sources(source_root(inputs.source, params.recordings), results.table(of_corpus(UTTERANCES)))
    tokens = checked_tokens(results)
    scores = score_tokens(tokens, sources, continuums, traced=vowels_of(tokens).index)
    write_table(outputs.scores, tokens[["token"]].join(scores))
