from artiscope.config import Config
from artiscope.files import write_text
from artiscope.pipeline.inputs import declared_results
from artiscope.pipeline.jobs import job, own_record
from artiscope.report.methods import input_table
from artiscope.report.page import render

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    inputs = input_table(results, params.inputs, own_record(snakemake).files)
    write_text(outputs.page, render(results, Config(**params.config), params.features, inputs))
