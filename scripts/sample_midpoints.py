from artiscope.corpus.ledger import Ledger
from artiscope.ema.frames import Frames
from artiscope.ema.midpoints import contour_table, phone_inventory, sample_midpoints, sampling_summary
from artiscope.ema.placement.fitting import Placement
from artiscope.ema.portrait import portray
from artiscope.ema.settings import SamplingSettings
from artiscope.support.files import write_json
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    phones = read_table(inputs.phones)
    ledger = Ledger.load(inputs.ledger)
    settings = SamplingSettings(**params.settings)
    midpoints = sample_midpoints(
        Frames.load(inputs.frames),
        Placement.load(inputs.placement),
        read_table(inputs.tokens),
        read_table(inputs.findings),
        list(phones.phone),
        settings,
        params.grand,
        ledger,
    )
    write_table(outputs.midpoints, midpoints.table)
    write_table(outputs.dropped, midpoints.dropped)
    write_table(outputs.phones, phone_inventory(phones, midpoints))
    write_table(outputs.outliers, midpoints.outliers)
    write_table(outputs.sensor_means, midpoints.sensor_means)
    midpoints.samples.save(outputs.samples)
    midpoints.all_samples.save(outputs.all_samples)
    midpoints.signals.save(outputs.signals)
    midpoints.recorded.save(outputs.recorded)
    midpoints.contours.save(outputs.contour_signals)
    write_table(outputs.contours, contour_table(midpoints, settings.sampling_point))
    portray(midpoints.sensor_samples, params.grand).save(outputs.portrait)
    write_json(outputs.sampling, sampling_summary(midpoints, settings))
    ledger.save(outputs.ledger)
