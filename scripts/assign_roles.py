from artiscope.roles.role_table import role_table
from artiscope.roles.statistics import Statistics
from artiscope.support.files import read_json
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    orders = read_json(inputs.orders)["orders"]
    write_table(
        outputs.roles,
        role_table(Statistics.load(inputs.statistics), orders, float(wildcards.threshold), read_table(inputs.shifts)),
    )
