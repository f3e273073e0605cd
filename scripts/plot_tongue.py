from artiscope.pipeline.jobs import job
from artiscope.plots.gallery import save_figures
from artiscope.plots.vowels import tongue_figures
from artiscope.tables import read_table

with job(snakemake) as outputs:
    figures = tongue_figures(read_table(snakemake.input.check))
    save_figures(outputs.figures, figures, snakemake.params.look, synthetic=snakemake.params.synthetic)
