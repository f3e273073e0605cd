from artiscope.files import write_json
from artiscope.roles.greedy import greedy_orders
from artiscope.roles.statistics import Statistics
from artiscope.study.jobs import job

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake.log[0]):
    statistics = Statistics.load(inputs.statistics)
    orders = greedy_orders(statistics.searched(), statistics.dependence_threshold)
    write_json(outputs.orders, {"articulators": len(statistics.articulators), "orders": orders})
