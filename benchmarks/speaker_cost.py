"""What one more speaker costs here and in another installation, side by side."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

_CORRECTIONS = Path(__file__).resolve().parents[1] / "data/corrections/msak0.tsv"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Path, source: Path, speakers: int, folder: Path, cores: int, settings: dict) -> tuple[float, float]:
    """A study of that many copies of msak0, from scratch. Returns its CPU time and its duration."""
    entry = {"source": str(source.resolve()), "preset": "mocha", "corrections": str(_CORRECTIONS)}
    config = {"speakers": [{"name": f"copy{number}", **entry} for number in range(1, speakers + 1)]} | settings
    folder.mkdir(parents=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    cpu, start = cpu_seconds(), time.perf_counter()
    subprocess.run([command, "run", "--cores", str(cores)], cwd=folder, check=True, capture_output=True)
    return cpu_seconds() - cpu, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="msak0: its archive or folder")
    parser.add_argument("--against", type=Path, help="the `artiscope` command of another installation")
    parser.add_argument("--speakers", type=int, nargs=2, default=[1, 3], metavar=("FEW", "MANY"))
    parser.add_argument("--analyses", nargs="+", help="for this installation; the other builds them all")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a new folder for the studies, which are otherwise deleted")
    options = parser.parse_args()
    commands = {"this": Path(sys.executable).with_name("artiscope")}
    if options.against:
        commands["other"] = options.against.absolute()
    few, many = options.speakers
    costs = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, command in commands.items():
            settings = {"analyses": options.analyses} if options.analyses and name == "this" else {}
            (few_cpu, few_seconds), (many_cpu, many_seconds) = (
                run(
                    command,
                    options.source,
                    count,
                    Path(options.keep or scratch, f"{name}-{count}"),
                    options.cores,
                    settings,
                )
                for count in (few, many)
            )
            costs.append((many_cpu - few_cpu) / (many - few))
            print(
                f"{name}: {costs[-1]:.1f} CPU seconds for one more speaker. {few} take {few_seconds:.0f} s, and "
                f"{many} take {many_seconds:.0f} s: {many_seconds / few_seconds:.1f} times as long.",
                flush=True,
            )
    if options.against:
        print(f"This installation's speaker costs {costs[0] / costs[1]:.2f} of the other's.")


if __name__ == "__main__":
    main()
