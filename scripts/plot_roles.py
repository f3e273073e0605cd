from itertools import chain

from artiscope.pipeline.jobs import job
from artiscope.plots.charts import ipa_charts, role_charts
from artiscope.plots.gallery import save_figures
from artiscope.plots.in_time import gestural_scores, point_charts
from artiscope.plots.robustness import sensitivity_charts
from artiscope.plots.steps import step_figures
from artiscope.roles.stages import Stages
from artiscope.tables import read_table

inputs, params = snakemake.input, snakemake.params

with job(snakemake) as outputs:
    roles, stability, ipa, phones = map(read_table, (inputs.roles, inputs.stability, inputs.ipa, inputs.phones))
    figures = chain(
        role_charts(roles, stability, read_table(inputs.chance), phones),
        ipa_charts(roles, ipa, phones),
        step_figures(Stages.load(inputs.stages), roles, phones, params.examples),
        point_charts(read_table(inputs.points), phones),
        gestural_scores(
            read_table(inputs.activations),
            roles,
            phones.merge(read_table(inputs.durations)),
            float(snakemake.wildcards.threshold),
        ),
        sensitivity_charts(read_table(inputs.sensitivity), roles, phones),
    )
    save_figures(outputs.figures, figures, synthetic=params.synthetic)
