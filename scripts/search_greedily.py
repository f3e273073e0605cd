from artiscope.roles.model import greedy_orders
from artiscope.roles.role_table import ladder
from artiscope.roles.stages import greedy_stages
from artiscope.roles.statistics import Statistics
from artiscope.support.files import write_json
from artiscope.workflow.jobs import job

inputs = snakemake.input

with job(snakemake) as outputs:
    statistics = Statistics.load(inputs.statistics)
    orders = greedy_orders(statistics.searched(), statistics.dependence_threshold)
    write_json(outputs.orders, {"articulators": len(statistics.articulators), "orders": orders})
    write_json(outputs.ladder, ladder(statistics, orders))
    greedy_stages(statistics, orders).save(outputs.stages)
