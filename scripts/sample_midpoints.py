from artiscope.config import SamplingSettings
from artiscope.corpus.ledger import Ledger
from artiscope.ema.frames import Frames
from artiscope.ema.midpoints import phone_inventory, sample_midpoints
from artiscope.ema.portrait import portray
from artiscope.pipeline.jobs import job
from artiscope.tables import read_table, write_table

inputs, params = snakemake.input, snakemake.params

with job(snakemake) as outputs:
    phones = read_table(inputs.phones)
    midpoints = sample_midpoints(
        Frames.load(inputs.frames),
        read_table(inputs.tokens),
        read_table(inputs.findings),
        list(phones.phone),
        SamplingSettings(**params.settings),
        params.grand,
        Ledger.load(inputs.ledger),
    )
    write_table(outputs.midpoints, midpoints.table)
    write_table(outputs.dropped, midpoints.dropped)
    write_table(outputs.phones, phone_inventory(phones, midpoints.samples, params.grand))
    write_table(outputs.outliers, midpoints.outliers)
    write_table(outputs.sensor_means, midpoints.sensor_means)
    midpoints.samples.save(outputs.samples)
    portray(midpoints.samples, params.grand).save(outputs.portrait)
