# Snakemake applies this to every run. With it, a killed run is resumed by the same command.
rerun-incomplete: true
# The workflow takes its own lock, which cannot outlive a run.
nolock: true
# The workflow itself tells when settings, code or data have changed.
rerun-triggers: mtime
# Snakemake reads this by itself. Its other scheduler starts a solver each time a job ends, which small jobs do not repay.
scheduler: greedy
# Shows the progress and the warnings, in place of Snakemake's own account of each job.
logger: artiscope
