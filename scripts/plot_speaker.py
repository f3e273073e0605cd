from itertools import chain

from artiscope.checks.verdicts import Verdict
from artiscope.ema.portrait import Portrait
from artiscope.pipeline.jobs import job
from artiscope.plots.checks import check_figures
from artiscope.plots.gallery import save_figures
from artiscope.plots.recordings import recording_figures
from artiscope.tables import read_table

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    figures = recording_figures(
        Portrait.load(inputs.portrait), read_table(inputs.phones), read_table(inputs.sensor_means), params.examples
    )
    save_figures(
        outputs.figures,
        chain(figures, check_figures(Verdict.load_all(inputs.verdicts))),
        params.look,
        synthetic=params.synthetic,
    )
