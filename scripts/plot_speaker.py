from itertools import chain

from artiscope.checks.figures import check_figures
from artiscope.checks.verdicts import Verdict
from artiscope.drawing.gallery import save_figures
from artiscope.ema.figures import recording_figures
from artiscope.ema.portrait import Portrait
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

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
