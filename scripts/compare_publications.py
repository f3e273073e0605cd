from artiscope.papers.published import published_table
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    table = published_table(declared_results(snakemake), params.speakers, params.corpora, params.dimensions)
    write_table(outputs.published, table)
