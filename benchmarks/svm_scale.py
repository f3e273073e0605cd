"""Time and peak memory of large fits by the blocked engine, each in a fresh process."""

import argparse
import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from measuring import corpus_problem, peak_mb

from artiscope.continuum.settings import PAPER_FEATURES, Continuum
from artiscope.svm import train


def write_problems(source: str, folder: Path, sizes: list[int], every_system: int) -> list[tuple[str, str, Path]]:
    features, classes = corpus_problem(source)
    shuffled = np.random.default_rng(0).permutation(len(features))
    wanted = [("high-low", "regr", len(features)), *(("place", "baseline", size) for size in sizes)]
    if every_system:
        wanted += [(feature, system, every_system) for feature in classes for system in ("baseline", "extr", "regr")]
    problems = []
    for feature, system, size in dict.fromkeys(wanted):
        rows, last = np.sort(shuffled[:size]), len(PAPER_FEATURES[feature]["values"]) - 1
        own = classes[feature][rows]
        rows = rows[{"baseline": own >= 0, "extr": np.isin(own, [0, last]), "regr": own <= last}[system]]
        np.savez(path := folder / f"{len(problems)}.npz", features=features[rows], targets=classes[feature][rows])
        problems.append((feature, system, path))
    return problems


def fit(feature: str, system: str, path: Path, threads: int) -> str:
    with np.load(path) as stored:
        features, targets = stored["features"], stored["targets"]
    start, kind = time.perf_counter(), "svr" if system == "regr" else "svc"
    model = train(
        features, targets, kind=kind, engine="blocked", threads=threads, **Continuum().parameters(feature, system, None)
    )
    return (
        f"{feature} {system}: {len(targets)} frames, {len(model.support_vectors)} support vectors, "
        f"{time.perf_counter() - start:.1f} s, {peak_mb():.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a corpus with ARPAbet labels: an archive, folder or URL")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument(
        "--sizes", type=int, nargs="*", default=[25_000, 100_000, 250_000], help="for the place baseline"
    )
    parser.add_argument(
        "--every-system", type=int, default=0, metavar="FRAMES", help="also all nine systems, at this size"
    )
    options = parser.parse_args()
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for problem in pool.submit(
            write_problems, options.source, Path(folder), options.sizes, options.every_system
        ).result():
            print(pool.submit(fit, *problem, options.threads).result(), flush=True)


if __name__ == "__main__":
    main()
