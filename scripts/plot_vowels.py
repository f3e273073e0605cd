from itertools import chain
from pathlib import Path

from artiscope.checks.figures import check_figures
from artiscope.checks.verdicts import Verdict
from artiscope.continuum.description import load_description
from artiscope.continuum.vowels.figures import vowel_space_figures
from artiscope.continuum.vowels.space import FEWEST_DRAWN, FEWEST_TOKENS, of_unseen_speakers, vowel_means, vowel_scores
from artiscope.continuum.vowels.tokens import read_scored
from artiscope.drawing.gallery import save_figures
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    files = [*inputs.models, *(reading.path for reading in params.reads)]
    scores = vowel_scores([load_description(Path(path)) for path in files if path.endswith(".json")])
    tokens = read_scored(inputs.tokens)
    if params.train:
        figures = vowel_space_figures(vowel_means(of_unseen_speakers(tokens), scores, FEWEST_TOKENS))
    else:
        checks = check_figures(Verdict.load_all(inputs.verdicts))
        figures = chain(vowel_space_figures(vowel_means(tokens, scores, FEWEST_DRAWN)), checks)
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
