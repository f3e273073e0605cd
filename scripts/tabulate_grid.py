from artiscope.continuum.grid import grid_table
from artiscope.files import read_json
from artiscope.pipeline.jobs import job
from artiscope.tables import write_table

inputs = snakemake.input

with job(snakemake) as outputs:
    write_table(outputs.grid, grid_table([read_json(trial) for trial in inputs.trials]))
