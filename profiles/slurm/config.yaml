# Needs the slurm extra. Use it with: --profile profiles/slurm
executor: slurm
jobs: 50
# The most threads that one job may ask for.
cores: 16
local-cores: 2
latency-wait: 60

# If your cluster needs them:
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition

# If it keeps no accounts, so that sacct does not work:
# slurm-status-command: squeue
