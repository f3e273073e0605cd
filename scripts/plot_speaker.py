from artiscope.plots.gallery import save_figures
from artiscope.plots.recordings import recording_figures
from artiscope.roles.samples import Samples
from artiscope.study.jobs import job
from artiscope.tables import read_table

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log[0]):
    figures = recording_figures(
        Samples.load(inputs.samples),
        read_table(inputs.phones),
        read_table(inputs.sensor_means),
        params.grand,
        params.examples,
    )
    save_figures(outputs.figures, figures, synthetic=params.synthetic)
