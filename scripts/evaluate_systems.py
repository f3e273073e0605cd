import pandas as pd

from artiscope.config import Scale
from artiscope.continuum.evaluation import Evaluation, FeatureResults, evaluate
from artiscope.continuum.systems import Scores
from artiscope.files import read_json
from artiscope.formats.delimited import column_key
from artiscope.study.jobs import job
from artiscope.tables import write_table

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake.log[0]):
    # The inputs come feature by feature, and for each, system by system.
    scores, descriptions, fits = (
        map(Scores.load, inputs.scores),
        map(read_json, inputs.descriptions),
        map(read_json, inputs.fits),
    )
    counts, systems, evaluations = read_json(inputs.counts), params.systems, []
    for feature, scale in params.scales.items():
        trained = FeatureResults(
            feature,
            Scale(**scale),
            {system: next(scores) for system in systems},
            {system: next(descriptions)["cuts"] for system in systems},
            {system: next(fits) for system in systems},
            counts[column_key(feature)],
        )
        evaluations.append(evaluate(trained, params.seed))
    for name, tables in zip(Evaluation._fields, zip(*evaluations, strict=True), strict=True):
        write_table(outputs.get(name), pd.concat(tables))
