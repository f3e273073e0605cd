from artiscope import layout
from artiscope.pipeline.inputs import declared_results
from artiscope.pipeline.jobs import job
from artiscope.plots.charts import agreement_charts
from artiscope.plots.gallery import save_figures

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    phones = [results.table(layout.PHONES, speaker=speaker) for speaker in params.speakers]
    figures = agreement_charts(results.table(layout.CRITICAL_COUNTS), results.table(layout.MEAN_AGREEMENT), phones)
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
