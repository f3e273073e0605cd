from artiscope.pipeline.inputs import declared_results
from artiscope.pipeline.jobs import job
from artiscope.published import published_table
from artiscope.tables import write_table

params = snakemake.params

with job(snakemake) as outputs:
    table = published_table(declared_results(snakemake), params.speakers, params.corpora, params.dimensions)
    write_table(outputs.published, table)
