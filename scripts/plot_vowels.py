from artiscope.continuum.vowels.figures import vowel_space_figures
from artiscope.drawing.gallery import save_figures
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    figures = vowel_space_figures(read_table(inputs.means))
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
