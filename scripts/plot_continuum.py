from itertools import chain

from artiscope.checks.figures import check_figures
from artiscope.checks.verdicts import Verdict
from artiscope.continuum.figures.accuracies import accuracy_figures
from artiscope.continuum.figures.scores import geometry_figures, score_figures
from artiscope.drawing.gallery import save_figures
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    figures = chain(
        accuracy_figures(read_table(inputs.accuracy), read_table(inputs.confusion), read_table(inputs.models)),
        check_figures(Verdict.load_all(inputs.verdicts)),
        geometry_figures(read_table(inputs.geometry)),
        score_figures(read_table(inputs.histograms), read_table(inputs.roc)),
    )
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
