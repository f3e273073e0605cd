from artiscope.plots.gallery import save_figures
from artiscope.plots.searches import search_figures
from artiscope.roles.statistics import Statistics
from artiscope.study.jobs import job
from artiscope.tables import read_table

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log[0]):
    figures = search_figures(
        Statistics.load(inputs.statistics), read_table(inputs.correlations), read_table(inputs.convergence)
    )
    save_figures(outputs.figures, figures, synthetic=params.synthetic)
