from itertools import chain

import pandas as pd

from artiscope.continuum.vowels.figures import level_space_figures
from artiscope.corpus.analysis import PHONE_SET, of_corpus
from artiscope.drawing.gallery import save_figures
from artiscope.ema.analysis import PHONES
from artiscope.ema.contour_figures import level_contours
from artiscope.studies.comparisons.analysis import (
    CURVE_MEANS,
    CURVES,
    DIFFERENCES,
    EFFECTS,
    LEVEL_ROLES,
    LEVEL_SHAPES,
    MEANS,
    ROBUSTNESS,
)
from artiscope.studies.comparisons.figures import difference_charts, group_charts, level_role_charts
from artiscope.studies.comparisons.mean_figures import contrast_figures, mean_figures
from artiscope.studies.comparisons.measure_figures import curve_figures
from artiscope.studies.comparisons.robustness_figure import robustness_figures
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    shapes = results.table(LEVEL_SHAPES, text=["level"])
    if params.corpus:
        phones = results.table(of_corpus(PHONE_SET), corpus=params.corpus)
        levels = level_space_figures(shapes)
    else:
        phones = pd.concat(results.table(PHONES, speaker=name) for name in params.speakers).drop_duplicates("phone")
        roles = results.table(LEVEL_ROLES, text=["level"])
        is_shown = (roles.dimension == params.dimension) & (roles.threshold == params.threshold)
        levels = chain(level_contours(shapes, phones), level_role_charts(roles[is_shown], phones))
    patterns = (DIFFERENCES, MEANS, EFFECTS, CURVES, CURVE_MEANS)
    differences, means, effects, curves, curve_means = (results.table(each, text=["level"]) for each in patterns)
    figures = chain(
        mean_figures(differences, means, phones),
        contrast_figures(differences, means, phones),
        robustness_figures(differences, results.table(ROBUSTNESS, text=["level"]), phones),
        group_charts(differences, effects, phones),
        difference_charts(differences, phones),
        curve_figures(curves, curve_means, phones),
        levels,
    )
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
