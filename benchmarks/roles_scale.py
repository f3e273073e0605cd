"""The whole roles workflow, report included, on a MOCHA speaker and on many copies of the same utterances."""

import argparse
import multiprocessing
import resource
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import yaml
from measuring import peak_mb, unpacked

from artiscope.cli import run_command
from artiscope.sources.listing import list_files


def run(files: list[Path], folder: Path, copies: int, cores: int) -> tuple[float, float]:
    (folder / "corpus").mkdir(parents=True)
    for copy in range(copies):
        for file in files:
            (folder / "corpus" / f"copy{copy}_{file.name}").symlink_to(file.resolve())
    # The checks would leave the copies out.
    rows = [f"{file.stem}\tkeep\n" for file in (folder / "corpus").glob("*.ema")]
    (folder / "keep.tsv").write_text("utterance\taction\n" + "".join(rows))
    speaker = {"name": "copies", "source": "corpus", "preset": "mocha", "corrections": "keep.tsv"}
    (folder / "config.yaml").write_text(yaml.safe_dump({"speakers": [speaker]}))
    start = time.perf_counter()
    subprocess.run(run_command(["--cores", str(cores)]), cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start, peak_mb(resource.RUSAGE_CHILDREN)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a MOCHA speaker: an archive, folder or URL")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--cores", type=int, default=2)
    options = parser.parse_args()
    context, times = multiprocessing.get_context("spawn"), []
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        root = unpacked(options.source, Path(scratch))
        files = [file for file in list_files(root) if file.suffix in (".ema", ".lab")]
        for copies in (1, options.copies):
            seconds, memory = pool.submit(run, files, Path(scratch, str(copies)), copies, options.cores).result()
            times.append(seconds)
            print(f"{copies * len(files) // 2} utterances: {seconds:.0f} s, largest job {memory:.0f} MB", flush=True)
    print(f"Ratio of times: {times[1] / times[0]:.1f}")


if __name__ == "__main__":
    main()
