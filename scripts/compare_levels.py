from itertools import product

import pandas as pd

from artiscope.roles.analysis import SPLIT_HALF, STATISTICS
from artiscope.roles.settings import RoleSettings
from artiscope.roles.statistics import Statistics
from artiscope.studies.comparisons.comparison import compare_levels, divide
from artiscope.studies.comparisons.level_roles import level_agreement, level_roles
from artiscope.studies.comparisons.reading import read_speaker
from artiscope.studies.comparisons.settings import Comparison
from artiscope.support.files import write_json
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    comparison = Comparison(**params.comparison)
    speakers = [read_speaker(results, name, RoleSettings(**method), comparison) for name, method in params.methods]
    divided = divide(speakers, comparison)

    compared = compare_levels(speakers, divided, comparison, params.seed)
    write_table(outputs.differences, compared.differences)
    write_table(outputs.curves, compared.curves)
    write_table(outputs.curve_means, compared.curve_means)
    write_table(outputs.effects, compared.effects)
    write_table(outputs.counts, compared.counts)
    write_json(outputs.notes, compared.notes)

    tables = []
    split_halves = {}
    for speaker, dimension, threshold in product(speakers, params.dimensions, params.thresholds):
        own = results.within(speaker=speaker.name, dimension=dimension, threshold=threshold)
        tables += level_roles(speaker, divided, Statistics.load(own.path(STATISTICS)), threshold)
        split_halves[speaker.name, dimension, threshold] = own.table(SPLIT_HALF).same_set[0]
    write_table(outputs.roles, roles := pd.concat(tables))
    write_table(outputs.agreement, level_agreement(roles, split_halves))
