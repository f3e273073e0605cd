from itertools import chain

from artiscope.pipeline.jobs import job
from artiscope.plots.charts import ipa_charts, role_charts
from artiscope.plots.gallery import save_figures
from artiscope.plots.in_time import gestural_scores, point_charts
from artiscope.plots.robustness import sensitivity_charts
from artiscope.plots.steps import step_figures
from artiscope.roles.marks import role_marks
from artiscope.roles.stages import Stages
from artiscope.tables import read_table

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    threshold = float(snakemake.wildcards.threshold)
    roles, phones, chance, sensitivity = map(
        read_table, (inputs.roles, inputs.phones, inputs.chance, inputs.sensitivity)
    )
    marks = role_marks(roles, read_table(inputs.shifts), read_table(inputs.stability), chance, sensitivity)
    figures = [
        role_charts(marks, chance, phones, threshold),
        ipa_charts(roles, read_table(inputs.ipa), phones, is_shipped=params.has_shipped_phones),
        step_figures(Stages.load(inputs.stages), roles, phones, params.examples),
    ]
    if params.is_first_dimension:
        figures += [
            point_charts(read_table(inputs.points), phones),
            gestural_scores(
                read_table(inputs.activations), roles, phones.merge(read_table(inputs.durations)), threshold
            ),
            sensitivity_charts(sensitivity, roles, phones),
        ]
    save_figures(outputs.figures, chain(*figures), params.look, synthetic=params.synthetic)
