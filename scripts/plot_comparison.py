from itertools import chain

import pandas as pd

from artiscope import layout
from artiscope.pipeline.inputs import declared_results
from artiscope.pipeline.jobs import job
from artiscope.plots.differences import difference_charts, group_charts, level_role_charts
from artiscope.plots.gallery import save_figures

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    phones = pd.concat(results.table(layout.PHONES, speaker=name) for name in params.speakers).drop_duplicates("phone")
    differences, effects, roles = (
        results.table(pattern, text=["level"]) for pattern in (layout.DIFFERENCES, layout.EFFECTS, layout.LEVEL_ROLES)
    )
    figures = chain(
        group_charts(differences, effects, phones, params.by),
        difference_charts(differences, phones, params.by),
        level_role_charts(roles[(roles.dimension == params.dimension) & (roles.threshold == params.threshold)], phones),
    )
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
