"""Mixed models by lmerTest in R, as an independent answer."""

import io
import os
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

_FIT_EACH = """
suppressMessages(library(lmerTest))
arguments <- commandArgs(trailingOnly = TRUE)
tokens <- read.csv(arguments[1])
cat("estimate,p,seconds\\n")
for (own in split(tokens, tokens$table)) {
  seconds <- system.time(gcFirst = FALSE, row <- tryCatch(
    coef(summary(suppressMessages(suppressWarnings(lmer(as.formula(arguments[2]), own)))))["term", c(1, 5)],
    error = function(error) c(NA, NA)
  ))
  cat(row, seconds[[1]] + seconds[[2]], sep = ",")
  cat("\\n")
}
"""


def run_r(*arguments) -> str:
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(["Rscript", *arguments], capture_output=True, text=True, check=True, env=one_thread).stdout


def lmer_fits(tables: list[pd.DataFrame], formula: str) -> pd.DataFrame:
    """For each table, the `estimate` and `p` of the column `term`, and the fit's CPU `seconds`."""
    with tempfile.TemporaryDirectory() as folder:
        pd.concat([own.assign(table=number) for number, own in enumerate(tables)]).to_csv(Path(folder, "tokens.csv"))
        Path(folder, "fit.R").write_text(_FIT_EACH)
        return pd.read_csv(io.StringIO(run_r(Path(folder, "fit.R"), Path(folder, "tokens.csv"), formula)))
