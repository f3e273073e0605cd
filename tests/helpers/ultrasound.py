"""Synthetic ultrasound, in which [t] raises the tip and [k] the dorsum, as AAA and DeepLabCut write it."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd
from writers import textgrid

from artiscope.phonetics.tongue_points import TONGUE_POINTS

RATE = 60
ANGLES = np.linspace(np.pi, 0.15 * np.pi, 11)
AT_REST = 40 * np.column_stack([1 + np.cos(ANGLES), np.sin(ANGLES)])  # the tip is on the right
RAISED = {"t": 9, "k": 5}
PHONE_SECONDS = 0.15


def take(number, count=12):
    """Times, points (frames, 11, 2) in mm, and phones."""
    random = np.random.default_rng(number)
    labels = random.choice(["t", "k", "a", "e", "o", "u"], count)
    middles = 1 + PHONE_SECONDS * (np.arange(count) + 0.5)
    targets = AT_REST + random.normal(0, 2, (count, 11, 2))
    for target, label in zip(targets, labels, strict=True):
        if label in RAISED:
            target[RAISED[label], 1] = AT_REST[RAISED[label], 1] + 6 + random.normal(0, 0.2)
    times = np.arange(RATE, RATE * (1 + PHONE_SECONDS * count)) / RATE
    held = np.c_[middles - 0.04, middles + 0.04].ravel()
    points = np.stack([np.interp(times, held, each.repeat(2)) for each in targets.reshape(count, -1).T], axis=1)
    phones = [
        (round(at - PHONE_SECONDS / 2, 3), round(at + PHONE_SECONDS / 2, 3), label)
        for at, label in zip(middles, labels, strict=True)
    ]
    return times, points.reshape(-1, 11, 2) + random.normal(0, 0.05, (len(times), 11, 2)), phones


def write_aaa(folder, count=6, date="%d/%m/%Y %H:%M:%S", edit=lambda table: table, name="session.tsv", **saving):
    """`edit` may change the export, which is a table of numbers with `moment` for its date."""
    folder.mkdir(parents=True, exist_ok=True)
    tables = []
    for number in range(1, count + 1):
        times, points, phones = take(number)
        moment = datetime(2019, 7, 5, 16, 30) + timedelta(seconds=25 * number)
        prompt = f"Say word {number % 2}"
        (folder / f"File{number}.txt").write_text(f"{prompt}\r\n{moment.strftime(date)}\r\nanna, \r\n")
        (folder / f"File{number}.TextGrid").write_text(textgrid([("phones", [(0, 1, ""), *phones])]))
        columns = [f"{axis}{point} DLC_Tongue" for point in range(11) for axis in "XY"]
        described = {"Date Time of recording": moment, "Time of sample in recording": times, "Prompt": prompt}
        tables.append(pd.DataFrame(described).join(pd.DataFrame(points.reshape(len(times), -1), columns=columns)))
    saving = {"sep": "\t", "date_format": date, "na_rep": "*", "float_format": "%.4f"} | saving
    edit(pd.concat(tables, ignore_index=True)).to_csv(folder / name, index=False, **saving)
    return folder


def write_deeplabcut(folder, count, unsure=lambda number, times: False, **saving):
    """In pixels of half a mm, with y downwards. Where a take is `unsure`, the tip is far off and unlikely."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        times, points, phones = take(number)
        values = np.dstack([[100, 200] + 2 * points * [1, -1], np.full(points.shape[:2], 0.99)])
        values[np.broadcast_to(unsure(number, times), len(times)), 9] = [3, 3, 0.1]
        header = [["DLC_resnet50"], TONGUE_POINTS, ["x", "y", "likelihood"]]
        columns = pd.MultiIndex.from_product(header, names=["scorer", "bodyparts", "coords"])
        table = pd.DataFrame(values.reshape(len(times), -1), np.round(RATE * times).astype(int), columns)
        table.to_csv(folder / f"take{number}DLC_resnet50_tongueshuffle1_500.csv", **saving)
        (folder / f"take{number}.TextGrid").write_text(textgrid([("phones", [(0, 1, ""), *phones])]))
    return folder
