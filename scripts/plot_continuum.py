from itertools import chain

from artiscope.checks.verdicts import Verdict
from artiscope.pipeline.jobs import job
from artiscope.plots.accuracies import accuracy_figures
from artiscope.plots.checks import check_figures
from artiscope.plots.continuums import geometry_figures, score_figures
from artiscope.plots.gallery import save_figures
from artiscope.plots.vowels import vowel_space_figures
from artiscope.tables import read_table

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    figures = chain(
        accuracy_figures(read_table(inputs.accuracy), read_table(inputs.confusion), read_table(inputs.models)),
        check_figures(Verdict.load_all(inputs.verdicts)),
        vowel_space_figures(read_table(inputs.vowels)),
        geometry_figures(read_table(inputs.geometry)),
        score_figures(read_table(inputs.histograms), read_table(inputs.roc)),
    )
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
