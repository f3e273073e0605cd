from itertools import chain

from artiscope.drawing.gallery import save_figures
from artiscope.studies.time_course.figures import activation_charts, point_charts
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    threshold = float(snakemake.wildcards.threshold)
    phones = read_table(inputs.phones)
    with_durations = phones.merge(read_table(inputs.durations))
    figures = chain(
        point_charts(read_table(inputs.points), phones),
        activation_charts(read_table(inputs.activations), read_table(inputs.roles), with_durations, threshold),
    )
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
