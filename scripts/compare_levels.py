from itertools import product

import pandas as pd

from artiscope import layout
from artiscope.config import Comparison, RoleSettings
from artiscope.files import write_json
from artiscope.pipeline.inputs import declared_results
from artiscope.pipeline.jobs import job
from artiscope.roles.samples import Samples
from artiscope.roles.statistics import Statistics
from artiscope.studies.comparison import compare_levels, divide
from artiscope.studies.level_roles import level_agreement, level_roles
from artiscope.studies.speakers import SpeakerTokens
from artiscope.studies.token_table import read_token_table
from artiscope.tables import write_table

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    comparison = Comparison(**params.comparison)
    speakers = []
    for name, method in params.methods:
        samples = Samples.load(results.path(layout.SAMPLES, speaker=name))
        tokens = samples.rows_of(read_token_table(results.path(layout.SPEAKER_TOKENS, speaker=name)))
        columns = results.json(layout.SAMPLING, speaker=name)["columns"]
        speakers.append(SpeakerTokens(name, tokens, samples, RoleSettings(**method), columns))
    divided = divide(speakers, comparison)

    compared = compare_levels(speakers, divided, comparison, params.seed)
    write_table(outputs.differences, compared.differences)
    write_table(outputs.effects, compared.effects)
    write_table(outputs.counts, compared.counts)
    write_json(outputs.notes, compared.notes)

    tables = []
    split_halves = {}
    for speaker, dimension, threshold in product(speakers, params.dimensions, params.thresholds):
        own = results.within(speaker=speaker.name, dimension=dimension, threshold=threshold)
        tables += level_roles(speaker, divided, Statistics.load(own.path(layout.STATISTICS)), threshold)
        split_halves[speaker.name, dimension, threshold] = own.table(layout.SPLIT_HALF).same_set[0]
    write_table(outputs.roles, roles := pd.concat(tables))
    write_table(outputs.agreement, level_agreement(roles, split_halves))
