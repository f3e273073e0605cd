# Snakemake reads this by itself. Its other scheduler starts a solver each time a job ends, which small jobs do not repay.
# Nothing here decides a result, so a profile of your own may take its place.
scheduler: greedy
