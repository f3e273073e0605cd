from itertools import chain

from artiscope.continuum.systems import Scores
from artiscope.plots.accuracies import accuracy_figures
from artiscope.plots.continuums import geometry_figures, score_figures
from artiscope.plots.gallery import save_figures
from artiscope.study.jobs import job
from artiscope.tables import read_table

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log[0]):
    values = {feature: scale["values"] for feature, scale in params.scales.items()}
    loaded = map(Scores.load, inputs.scores)
    scores = {feature: {"regr": next(loaded), "extr": next(loaded)} for feature in values}
    figures = chain(
        accuracy_figures(*map(read_table, (inputs.accuracy, inputs.confusion, inputs.models))),
        geometry_figures(read_table(inputs.geometry)),
        score_figures(scores, values),
    )
    save_figures(outputs.figures, figures, synthetic=params.synthetic)
