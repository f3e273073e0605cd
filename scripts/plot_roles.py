from itertools import chain

from artiscope.plots.charts import ipa_charts, role_charts
from artiscope.plots.gallery import save_figures
from artiscope.plots.steps import step_figures
from artiscope.roles.statistics import Statistics
from artiscope.study.jobs import job
from artiscope.tables import read_table

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log[0]):
    roles, stability, ipa, phones = map(read_table, (inputs.roles, inputs.stability, inputs.ipa, inputs.phones))
    figures = chain(
        role_charts(roles, stability, phones),
        ipa_charts(roles, ipa, phones),
        step_figures(Statistics.load(inputs.statistics), roles, phones, params.examples),
    )
    save_figures(outputs.figures, figures, synthetic=params.synthetic)
