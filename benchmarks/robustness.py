"""What `robustness: true` costs beside a plain comparison with its gestures, for copies of one speaker."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from speaker_cost import cpu_seconds

_CORRECTIONS = Path(__file__).resolve().parents[1] / "data/corrections/msak0.tsv"
_TAKES = 460


def timed(folder: Path, *targets: str) -> float:
    start = cpu_seconds()
    command = [Path(sys.executable).with_name("artiscope"), "run", "--cores", "1", *targets]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return cpu_seconds() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="msak0: its archive or folder")
    parser.add_argument("--speakers", type=int, default=8)
    options = parser.parse_args()
    entry = {"source": str(options.source.resolve()), "preset": "mocha", "corrections": str(_CORRECTIONS)}
    names = [f"copy{number}" for number in range(options.speakers)]
    comparison = {"by": "half", "measures": ["position", "spread", "displacement", "plateau_lag"]}
    config = {
        "analyses": [],
        "speakers": [{"name": name, "metadata": "halves.csv", **entry} for name in names],
        "comparisons": [comparison | {"name": "plain"}, comparison | {"name": "robust", "robustness": True}],
    }
    rows = pd.MultiIndex.from_product([names, [f"msak0_{take + 1:03}" for take in range(_TAKES)]])
    halves = pd.Series(np.random.default_rng(0).choice(["a", "b"], len(rows)), rows, name="half")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
        halves.rename_axis(["speaker", "utterance"]).to_csv(folder / "halves.csv")
        timed(folder, *(f"results/ema/{name}/trajectories.tsv" for name in names))
        gestures = timed(folder, *(f"results/gestures/{name}/gestures.tsv" for name in names))
        timed(folder, "results/comparisons/plain/differences.tsv")
        idle = timed(folder, "results/comparisons/plain/differences.tsv")
        plain = timed(folder, "results/comparisons/plain/differences.tsv", "--forcerun", "compare_levels") - idle
        robust = timed(folder, "results/comparisons/robust/differences.tsv") - idle
    gestures -= idle
    print(f"CPU seconds without the start: gestures {gestures:.1f}, plain {plain:.1f}, robust {robust:.1f}")
    print(f"With its gestures, the robust one costs {(gestures + robust) / (gestures + plain):.1f} times as much.")


if __name__ == "__main__":
    main()
