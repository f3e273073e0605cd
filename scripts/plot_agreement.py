from itertools import product

from artiscope.plots.charts import agreement_charts
from artiscope.plots.gallery import save_figures
from artiscope.study.jobs import job
from artiscope.tables import read_table

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log[0]):
    keys = product(params.speakers, params.dimensions, params.thresholds)
    roles = dict(zip(keys, map(read_table, inputs.roles), strict=True))
    figures = agreement_charts(roles, [read_table(path) for path in inputs.phones])
    save_figures(outputs.figures, figures, synthetic=params.synthetic)
