from artiscope.papers.comparisons import ipa_comparison, parameter_counts, search_agreement
from artiscope.roles.statistics import Statistics
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    statistics = Statistics.load(inputs.statistics)
    thresholds = params.thresholds
    levels, ipa, phones = map(read_table, (inputs.levels, inputs.ipa, inputs.phones))
    write_table(outputs.agreement, search_agreement(levels, thresholds))
    write_table(outputs.ipa_comparison, ipa_comparison(levels, ipa, phones, statistics.dimension, thresholds))
    write_table(
        outputs.parameters, parameter_counts(levels, len(statistics.articulators), statistics.dimension, thresholds)
    )
