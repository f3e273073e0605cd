from artiscope.continuum.grid import grid_table
from artiscope.files import read_json
from artiscope.study.jobs import job
from artiscope.tables import write_table

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake.log[0]):
    write_table(outputs.grid, grid_table([read_json(trial) for trial in inputs.trials]))
