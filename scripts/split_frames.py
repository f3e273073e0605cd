from artiscope.acoustics.vectors import Vectors
from artiscope.continuum.calibration import used_tokens
from artiscope.continuum.feature_table import FeatureTable
from artiscope.continuum.labelling import label_frames
from artiscope.continuum.settings import SplitSettings
from artiscope.continuum.split import speaker_table, split_frames, training_counts
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.settings import SpellingSettings
from artiscope.corpus.spelling import Spelling
from artiscope.support.files import write_json
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    ledger = Ledger.load(inputs.ledger)
    tokens = read_table(inputs.tokens)
    frames = label_frames(
        Vectors.load(inputs.vectors),
        read_table(inputs.utterances),
        tokens,
        read_table(inputs.findings),
        FeatureTable.read(params.feature_table),
        Spelling(SpellingSettings(**params.spelling)),
        ledger,
    )
    split = split_frames(wildcards.corpus, frames, SplitSettings(**params.settings), params.max_training, params.seed)
    frames.labels.save(outputs.labels)
    ledger.save(outputs.ledger)
    split.save(outputs.split)
    write_table(outputs.speakers, speaker_table(frames, split))
    write_table(outputs.tokens, used_tokens(frames, tokens))
    write_json(outputs.counts, {"width": len(split.low), "frames": training_counts(frames, split)})
