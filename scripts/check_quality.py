from artiscope.checks.verdicts import save_verdicts, verdict_table
from artiscope.corpus.ledger import Ledger
from artiscope.ema.frames import Frames
from artiscope.ema.quality import check_quality
from artiscope.ema.settings import TrackCheckSettings
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job
from artiscope.workflow.stops import illustrated_stops

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs, illustrated_stops(snakemake.log[0]):
    ledger = Ledger.load(inputs.ledger)
    quality = check_quality(
        Frames.load(inputs.frames),
        read_table(inputs.utterances),
        read_table(inputs.tokens),
        read_table(inputs.phones),
        TrackCheckSettings(**params.settings),
        ledger,
    )
    write_table(outputs.checks, verdict_table(quality.verdicts))
    write_table(outputs.findings, quality.findings)
    write_table(outputs.excluded, ledger.table())
    save_verdicts(outputs.verdicts, quality.verdicts)
    quality.placement.save(outputs.placement)
    ledger.save(outputs.ledger)
