from artiscope.drawing.gallery import save_figures
from artiscope.studies.sensitivity.figures import sensitivity_charts
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    figures = sensitivity_charts(read_table(inputs.sensitivity), read_table(inputs.roles), read_table(inputs.phones))
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
