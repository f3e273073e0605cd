from artiscope.acoustics.choice import front_end_settings
from artiscope.acoustics.settings import Encoder
from artiscope.support.files import write_json
from artiscope.workflow.jobs import job

encoder = snakemake.params.encoder

with job(snakemake) as outputs:
    write_json(outputs.front_end, front_end_settings(encoder and Encoder(**encoder)))
