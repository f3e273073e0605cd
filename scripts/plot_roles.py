from itertools import chain

from artiscope.drawing.gallery import save_figures
from artiscope.roles.figures.charts import ipa_charts, role_charts
from artiscope.roles.figures.steps import step_figures
from artiscope.roles.marks import role_marks
from artiscope.roles.stages import Stages
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    threshold = float(snakemake.wildcards.threshold)
    roles, phones, chance = map(read_table, (inputs.roles, inputs.phones, inputs.chance))
    sensitivity = read_table(*inputs.sensitivity) if inputs.sensitivity else None
    marks = role_marks(roles, read_table(inputs.shifts), read_table(inputs.stability), chance, sensitivity)
    write_table(outputs.marks, marks)
    figures = [
        role_charts(marks, chance, phones, threshold),
        ipa_charts(roles, read_table(*inputs.ipa), phones, is_shipped=params.has_shipped_phones) if inputs.ipa else [],
        step_figures(Stages.load(inputs.stages), roles, phones, params.examples),
    ]
    save_figures(outputs.figures, chain(*figures), params.look, synthetic=params.synthetic)
