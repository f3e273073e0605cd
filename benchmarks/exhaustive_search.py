"""Time and peak memory of the exhaustive search, and its speed beside trying every order."""

import argparse
import time
from functools import reduce
from itertools import permutations
from pathlib import Path

import numpy as np
from measuring import peak_mb

from artiscope.ema.samples import Samples
from artiscope.phonetics.channels import Channel
from artiscope.roles.estimation import estimate
from artiscope.roles.exhaustive import exhaustive_orders
from artiscope.roles.settings import RoleSettings, SearchLimits
from artiscope.roles.statistics import Statistics

COMPARED_LEVEL = 3


def synthetic(channels: int, phones: int = 44, tokens: int = 300) -> Statistics:
    """Linked channels, and phones that differ on all of them, so that no search ends early."""
    random = np.random.default_rng(0)
    mixing = np.eye(channels) + 0.3 * random.standard_normal((channels, channels))
    centres, spreads = random.normal(0, 0.5, (phones, 1, channels)), random.lognormal(0, 0.3, (phones, 1, channels))
    positions = random.normal(centres, spreads, (phones, tokens, channels)).reshape(-1, channels) @ mixing
    labels, names = np.repeat(np.arange(phones), tokens), [Channel(f"S{index}") for index in range(channels)]
    return estimate(Samples.of(positions, map(str, labels), names, labels), 1, RoleSettings())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    data = parser.add_mutually_exclusive_group(required=True)
    data.add_argument("folder", nargs="?", type=Path, help="finished results, such as results/papers/roles/msak0/1d")
    data.add_argument("--synthetic", type=int, metavar="CHANNELS")
    parser.add_argument("--max-level", type=int)
    options = parser.parse_args()
    statistics = (
        Statistics.load(options.folder / "work/statistics.npz") if options.folder else synthetic(options.synthetic)
    )
    phones, threshold = statistics.searched(), statistics.dependence_threshold

    start = time.perf_counter()
    orders = exhaustive_orders(phones, threshold, SearchLimits(max_level=options.max_level))
    print(
        f"{len(phones)} phones, {len(statistics.articulators)} articulators, to level "
        f"{max(map(len, orders.values())) - 1}: {time.perf_counter() - start:.2f} s, {peak_mb():.0f} MB"
    )

    deepest = max(orders, key=lambda name: len(orders[name]))
    phone, start = phones[deepest], time.perf_counter()
    exhaustive_orders({deepest: phone}, threshold, SearchLimits(max_level=COMPARED_LEVEL))
    ours, start = time.perf_counter() - start, time.perf_counter()
    orders = permutations(range(phone.size), COMPARED_LEVEL)
    min(reduce(phone.step, order, phone.initial).max_divergence for order in orders)
    print(
        f"One phone at level {COMPARED_LEVEL}: {(time.perf_counter() - start) / ours:.0f} times as fast as trying "
        "every order"
    )


if __name__ == "__main__":
    main()
