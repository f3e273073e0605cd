from artiscope.config import SplitSettings
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.split import speaker_table, split_frames, training_counts
from artiscope.files import write_json
from artiscope.study.jobs import job
from artiscope.tables import write_table

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake.log[0]):
    frames = AudioFrames.load(inputs.frames)
    split = split_frames(wildcards.corpus, frames, SplitSettings(**params.settings), params.max_training, params.seed)
    split.save(outputs.split)
    write_table(outputs.speakers, speaker_table(frames, split))
    write_json(outputs.counts, training_counts(frames, split))
