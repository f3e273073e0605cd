from artiscope.continuum.grid import grid_table
from artiscope.support.files import read_json
from artiscope.tables import write_table
from artiscope.workflow.jobs import job

inputs = snakemake.input

with job(snakemake) as outputs:
    write_table(outputs.grid, grid_table([read_json(trial) for trial in inputs.trials]))
