from pathlib import Path

from artiscope.continuum.description import load_description
from artiscope.continuum.frames import FrameLabels
from artiscope.continuum.vowels.single_formants import formant_accuracy
from artiscope.continuum.vowels.space import measured_vowels, of_unseen_speakers, vowel_scores, vowel_separation
from artiscope.continuum.vowels.tokens import read_scored
from artiscope.tables import write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input

with job(snakemake) as outputs:
    tokens = read_scored(inputs.tokens)
    descriptions = [load_description(Path(path)) for path in inputs.descriptions]
    write_table(outputs.formant_accuracy, formant_accuracy(tokens, FrameLabels.load(inputs.labels), descriptions))
    scores = vowel_scores(descriptions)
    vowels = measured_vowels(of_unseen_speakers(tokens), scores)
    write_table(outputs.separation, vowel_separation(vowels, scores, snakemake.params.seed))
