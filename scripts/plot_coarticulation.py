from artiscope.drawing.gallery import save_figures
from artiscope.studies.coarticulation.figures import coarticulation_charts
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    figures = coarticulation_charts(
        read_table(inputs.coarticulation), read_table(inputs.by_vowels), read_table(inputs.phones)
    )
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
