from artiscope.config import Config
from artiscope.files import write_text
from artiscope.report.page import render
from artiscope.study.jobs import job
from artiscope.study.plan import Study

outputs, params = snakemake.output, snakemake.params

with job(snakemake.log[0]):
    write_text(outputs.page, render(Study(Config(**params.config))))
