from artiscope.drawing.gallery import save_figures
from artiscope.studies.phones.figures import phone_figures
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake).within(**params.headline)
    save_figures(outputs.figures, phone_figures(results, params.examples), params.look, synthetic=params.synthetic)
