from artiscope.published.table import published_table
from artiscope.tables import write_table
from artiscope.workflow.inputs import declared_results
from artiscope.workflow.jobs import job

params = snakemake.params

with job(snakemake) as outputs:
    table = published_table(declared_results(snakemake), params.speakers, params.corpora, params.dimensions)
    write_table(outputs.published, table)
