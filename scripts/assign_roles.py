from artiscope.files import read_json
from artiscope.roles.role_table import role_table
from artiscope.roles.statistics import Statistics
from artiscope.study.jobs import job
from artiscope.tables import read_table, write_table

inputs, outputs, wildcards = snakemake.input, snakemake.output, snakemake.wildcards

with job(snakemake.log[0]):
    orders = read_json(inputs.orders)["orders"]
    write_table(
        outputs.roles,
        role_table(Statistics.load(inputs.statistics), orders, float(wildcards.threshold), read_table(inputs.shifts)),
    )
