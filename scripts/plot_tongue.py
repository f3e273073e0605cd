from artiscope.continuum.vowels.figures import tongue_figures
from artiscope.drawing.gallery import save_figures
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

with job(snakemake) as outputs:
    figures = tongue_figures(read_table(snakemake.input.check))
    save_figures(outputs.figures, figures, snakemake.params.look, synthetic=snakemake.params.synthetic)
