from itertools import chain

import pandas as pd

from artiscope.drawing.gallery import save_figures
from artiscope.ema.analysis import PHONES
from artiscope.studies.comparisons.analysis import CURVE_MEANS, CURVES, DIFFERENCES, EFFECTS, LEVEL_ROLES
from artiscope.studies.comparisons.figures import difference_charts, group_charts, level_role_charts
from artiscope.studies.comparisons.measure_figures import curve_figures
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    phones = pd.concat(results.table(PHONES, speaker=name) for name in params.speakers).drop_duplicates("phone")
    differences, effects, roles, curves, means = (
        results.table(pattern, text=["level"]) for pattern in (DIFFERENCES, EFFECTS, LEVEL_ROLES, CURVES, CURVE_MEANS)
    )
    figures = chain(
        group_charts(differences, effects, phones, params.by),
        difference_charts(differences, phones, params.by),
        curve_figures(curves, means, phones),
        level_role_charts(roles[(roles.dimension == params.dimension) & (roles.threshold == params.threshold)], phones),
    )
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
