from itertools import product

import numpy as np

from artiscope.ema.analysis import ALL_SAMPLES, SAMPLES
from artiscope.ema.samples import Samples
from artiscope.roles.analysis import SPLIT_HALF, STATISTICS
from artiscope.roles.statistics import Statistics
from artiscope.studies.comparisons.comparison import naming
from artiscope.studies.comparisons.level_roles import joined_roles, level_agreement, level_roles, token_levels
from artiscope.studies.comparisons.reading import read_found, read_study, with_found
from artiscope.studies.comparisons.settings import Comparison
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    comparison = Comparison(**params.comparison)
    study = with_found(read_study(results, params.speakers), read_found(results, params.speakers))
    with naming(comparison):
        levels = token_levels(study, comparison)
    tables = []
    split_halves = {}
    for speaker in params.speakers:
        samples, for_roles = (Samples.load(results.path(each, speaker=speaker)) for each in (ALL_SAMPLES, SAMPLES))
        own_levels = levels[study.tokens.speaker == speaker].where(np.isin(samples.tokens, for_roles.tokens))
        for dimension, threshold in product(params.dimensions, params.thresholds):
            own = results.within(speaker=speaker, dimension=dimension, threshold=threshold)
            tables += level_roles(speaker, samples, own_levels, Statistics.load(own.path(STATISTICS)), threshold)
            split_halves[speaker, dimension, threshold] = own.table(SPLIT_HALF).same_set[0]
    write_table(outputs.roles, roles := joined_roles(tables))
    write_table(outputs.agreement, level_agreement(roles, split_halves))
