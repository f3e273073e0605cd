from pathlib import Path

from artiscope.report.published import published_table
from artiscope.study.jobs import job
from artiscope.tables import write_table

outputs, params = snakemake.output, snakemake.params

with job(snakemake.log[0]):
    results = Path(outputs.published).parents[1]
    write_table(outputs.published, published_table(results, params.speakers, params.corpora, params.dimensions))
