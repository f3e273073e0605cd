from artiscope.alignment.takes import alignment_table
from artiscope.support.files import read_json
from artiscope.tables import write_table
from artiscope.workflow.jobs import job

with job(snakemake) as outputs:
    rows = [*read_json(snakemake.input.aligned), *read_json(snakemake.input.refused)]
    write_table(outputs.alignments, alignment_table(rows))
