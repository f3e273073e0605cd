from artiscope.drawing.gallery import save_figures
from artiscope.ema.analysis import PHONES
from artiscope.roles.analysis import CRITICAL_COUNTS, MEAN_AGREEMENT
from artiscope.roles.figures.charts import agreement_charts
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    phones = [results.table(PHONES, speaker=speaker) for speaker in params.speakers]
    figures = agreement_charts(results.table(CRITICAL_COUNTS), results.table(MEAN_AGREEMENT), phones)
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
