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
    phones, contours, means = map(read_table, (inputs.phones, inputs.contours, inputs.sensor_means))
    figures = recording_figures(Portrait.load(inputs.portrait), phones, contours, means, params.examples)
    save_figures(
        outputs.figures,
        chain(figures, check_figures(Verdict.load_all(inputs.verdicts))),
        params.look,
        synthetic=params.synthetic,
    )
