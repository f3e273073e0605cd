# Snakemake reads this by itself. Its other scheduler starts a solver each time a job ends, which small jobs do not repay.
scheduler: greedy
