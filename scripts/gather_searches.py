from artiscope.files import read_json, write_json
from artiscope.study.jobs import job

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake.log[0]):
    orders = sorted(entry for share in inputs.shares for entry in read_json(share).items())
    write_json(outputs.orders, {"orders": dict(orders)})
