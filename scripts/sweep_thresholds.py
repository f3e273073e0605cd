from artiscope.papers.ipa import expected_orders, ipa_table
from artiscope.papers.sweep import convergence_table, level_table, matched_thresholds
from artiscope.roles.statistics import Statistics
from artiscope.support.files import read_json
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input

with job(snakemake) as outputs:
    statistics = Statistics.load(inputs.statistics)
    levels = level_table(statistics, {"dfs": read_json(inputs.dfs)["orders"], "es": read_json(inputs.es)["orders"]})
    ipa = ipa_table(statistics, expected_orders(read_table(inputs.phones), statistics))
    convergence = convergence_table(levels, ipa, statistics.dimension, statistics.dependence_threshold)
    write_table(outputs.levels, levels)
    write_table(outputs.ipa, ipa)
    write_table(outputs.convergence, convergence)
    write_table(outputs.matched, matched_thresholds(convergence))
