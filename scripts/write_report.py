from artiscope.config import Config
from artiscope.files import write_json, write_text
from artiscope.pipeline.inputs import declared_results
from artiscope.pipeline.jobs import job, own_record
from artiscope.report.attention import warnings_of
from artiscope.report.methods import input_table
from artiscope.report.page import main_page, speaker_pages

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    inputs = input_table(results, params.inputs, own_record(snakemake).files)
    config = Config(**params.config)
    write_text(outputs.page, main_page(results, config, params.features, inputs))
    write_json(outputs.warnings, warnings_of(results, config))
    outputs.speaker_pages.mkdir()
    for name, page in speaker_pages(results, config):
        write_text(outputs.speaker_pages / name, page)
