from artiscope.pipeline.jobs import job
from artiscope.plots.gallery import save_figures
from artiscope.plots.robustness import coarticulation_charts
from artiscope.tables import read_table

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    figures = coarticulation_charts(read_table(inputs.coarticulation), read_table(inputs.phones))
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
