from artiscope.support.files import read_json, write_json
from artiscope.workflow.jobs import job

inputs = snakemake.input

with job(snakemake) as outputs:
    orders = sorted(entry for share in inputs.shares for entry in read_json(share).items())
    write_json(outputs.orders, {"orders": dict(orders)})
