from artiscope.acoustics.vectors import Vectors
from artiscope.checks.audio import check_audio
from artiscope.checks.verdicts import save_verdicts, verdict_table
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.settings import AudioCheckSettings
from artiscope.tables import read_table, write_table
from artiscope.workflow.jobs import job
from artiscope.workflow.stops import illustrated_stops

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs, illustrated_stops(snakemake.log[0]):
    ledger = Ledger.load(inputs.corpus_ledger)
    ledger.extend(Ledger.load(inputs.vectors_ledger))
    verdicts, findings = check_audio(
        Vectors.load(inputs.vectors),
        read_table(inputs.utterances),
        read_table(inputs.tokens),
        AudioCheckSettings(**params.settings),
        ledger,
    )
    write_table(outputs.checks, verdict_table(verdicts))
    write_table(outputs.findings, findings)
    write_table(outputs.excluded, ledger.table())
    save_verdicts(outputs.verdicts, verdicts)
    ledger.save(outputs.ledger)
