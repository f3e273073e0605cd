"""The blocked engine against LIBSVM and scikit-learn-intelex, on three problems from one corpus.

Each engine runs in a process of its own, after a small warm-up fit that loads its libraries.
"""

import argparse
import multiprocessing
import statistics
import time
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from measuring import corpus_problem
from threadpoolctl import threadpool_info

from artiscope.svm import train

CACHE_MB = 8000


def fit(engine: str, features: np.ndarray, targets: np.ndarray, settings: dict[str, Any], threads: int) -> int:
    if engine == "intelex":
        import daal4py
        from sklearnex.svm import SVC, SVR

        daal4py.daalinit(threads)
        machine = (SVR if settings["kind"] == "svr" else SVC)(
            gamma=settings["gamma"], C=settings["c"], cache_size=CACHE_MB
        )
        return len(machine.fit(features, targets.astype(np.float32)).support_)
    memory = {"memory_mb": CACHE_MB} if engine == "libsvm" else {}
    return len(train(features, targets, engine=engine, threads=threads, **settings, **memory).support_vectors)


def timed_fits(
    pipe: Connection, repeats: int, engine: str, features: np.ndarray, targets: np.ndarray, *rest: Any
) -> None:
    fit(engine, features[::20], targets[::20], *rest)
    pipe.send("warm")
    for _ in range(repeats):
        start = time.perf_counter()
        vectors = fit(engine, features, targets, *rest)
        pipe.send((time.perf_counter() - start, vectors))


def measure(cap: float, repeats: int, *problem: Any) -> tuple[float, int | None]:
    """The median seconds and the support vectors; or the cap and None for a fit that was stopped there."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=timed_fits, args=(theirs, repeats, *problem))
    process.start()
    theirs.close()
    ours.recv()
    results = []
    while len(results) < repeats and ours.poll(cap):
        results.append(ours.recv())
    process.kill()
    process.join()
    return (statistics.median(seconds for seconds, _ in results), results[0][1]) if results else (cap, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="the TIMIT sample: an archive, folder or URL")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--cap", type=float, default=600, help="seconds after which a fit is stopped")
    parser.add_argument("--against", nargs="*", choices=["libsvm", "intelex"], default=["libsvm", "intelex"])
    options = parser.parse_args()
    features, classes = corpus_problem(options.source)
    vowels = classes["high-low"] < 3
    problems = [
        (features[vowels], classes["high-low"][vowels] + 1, {"kind": "svr", "gamma": 0.01, "c": 1}),
        (features, vowels.astype(int), {"kind": "svc", "gamma": 0.1, "c": 3}),
        (features, vowels.astype(int), {"kind": "svc", "gamma": 0.01, "c": 300}),
    ]
    print("BLAS kernel:", {pool.get("architecture") for pool in threadpool_info() if pool["user_api"] == "blas"})
    for problem in problems:
        ours, vectors = measure(options.cap, 3, "blocked", *problem, options.threads)
        print(f"{len(problem[0])} frames, {problem[2]}\n  blocked {ours:.2f} s, {vectors} support vectors", flush=True)
        for engine in options.against:
            seconds, vectors = measure(options.cap, 1 if engine == "libsvm" else 3, engine, *problem, options.threads)
            outcome = f"{vectors} support vectors, ratio" if vectors else "stopped, ratio at least"
            print(f"  {engine} {seconds:.2f} s, {outcome} {seconds / ours:.1f}", flush=True)


if __name__ == "__main__":
    main()
