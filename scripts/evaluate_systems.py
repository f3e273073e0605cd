from artiscope.continuum.evaluation import FeatureResults, evaluate
from artiscope.continuum.settings import Scale
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    features = [FeatureResults.read(results, feature, Scale(**scale)) for feature, scale in params.scales.items()]
    for name, table in evaluate(features, params.seed)._asdict().items():
        write_table(getattr(outputs, name), table)
