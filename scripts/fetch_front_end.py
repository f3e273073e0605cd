from artiscope.acoustics.choice import front_end_settings
from artiscope.config import Encoder
from artiscope.files import write_json
from artiscope.pipeline.jobs import job

encoder = snakemake.params.encoder

with job(snakemake) as outputs:
    write_json(outputs.front_end, front_end_settings(encoder and Encoder(**encoder)))
