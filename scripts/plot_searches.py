from artiscope.drawing.gallery import save_figures
from artiscope.papers.figures import search_figures
from artiscope.roles.stages import Stages
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    figures = search_figures(
        Stages.load(inputs.stages), read_table(inputs.correlations), read_table(inputs.convergence), params.thresholds
    )
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
