"""Synthetic studies for the measures of a whole speaker."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.interpolate import PchipInterpolator
from token_designs import Random
from word_list_designs import Design, drawn
from writers import REST, SENSORS, csv_text, textgrid

CHANNELS = ("TTx", "TTy")
# Each phone's place, in mm.
PLACES = {"s": (0, 6), "sh": (3, 5), "i": (-2, 2), "a": (2, -6), "u": (6, 0)}
_POINTS = np.arange(5) / 4


def sentences(
    random: Random, repetitions: list[int], *, size=1.0, noise=1.0, contrast=1.0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Tokens and trajectories. Each speaker says three prompts of five phones so many times in each of two levels.

    The speakers alternate between the groups p and q. Those of p have that `size` of movement and that `noise`. In
    the level a, [sh] lies that share of its usual way from [s].
    """
    prompts = [np.random.default_rng(number).permutation(list(PLACES)) for number in range(3)]
    takes = pd.DataFrame(
        [(s, text, level) for s, count in enumerate(repetitions) for text in range(3) for level in "ab" * count],
        columns=["speaker", "text", "level"],
    ).sample(frac=1, random_state=random, ignore_index=True)
    tokens = takes.assign(utterance=takes.index, order=takes.index, phone=[prompts[text] for text in takes.text])
    tokens = tokens.explode("phone", ignore_index=True)
    starts = 0.1 * tokens.groupby("utterance").cumcount()
    tokens = tokens.assign(
        token=tokens.index, start=starts, end=starts + 0.1, group=np.where(tokens.speaker % 2, "p", "q")
    )
    places = np.array([PLACES[phone] for phone in tokens.phone], float)
    is_moved = ((tokens.phone == "sh") & (tokens.level == "a")).to_numpy()
    places[is_moved] = PLACES["s"] + contrast * (places[is_moved] - PLACES["s"])
    is_p = (tokens.group == "p").to_numpy()[:, None]
    sizes = np.exp(drawn(tokens, ["speaker"], 0.04, random))[:, None] * np.where(is_p, size, 1)
    habits = np.column_stack([drawn(tokens, ["speaker", "phone"], 0.2, random) for _ in CHANNELS])
    tokens[list(CHANNELS)] = sizes * (places + habits) + np.where(is_p, noise, 1) * random.normal(0, 0.8, places.shape)

    # The tracks run straight from each token's middle to the next.
    by_take = tokens[list(CHANNELS)].to_numpy().reshape(-1, len(PLACES), len(CHANNELS))
    times = (np.arange(len(PLACES))[:, None] + _POINTS - 0.5).ravel()
    shares = np.column_stack([np.interp(times, range(len(PLACES)), each) for each in np.eye(len(PLACES))])
    rows = tokens.loc[tokens.index.repeat(len(_POINTS)), ["speaker", "token"]].assign(
        point=np.tile(_POINTS, len(tokens))
    )
    rows[list(CHANNELS)] = (shares @ by_take).reshape(-1, len(CHANNELS))
    return tokens, rows


def write_prompts(folder: Path, random: Random, *, size: float = 1, noise: float = 1) -> None:
    """Tracks and labels of three prompts, said six times in each style. In the casual one, [sh] lies halfway to [s].

    The styles are in a table beside the folder, under its name.
    """
    folder.mkdir(parents=True)
    usual = np.random.default_rng(0)
    targets = {phone: usual.normal(0, 2.5, (len(SENSORS), 2)) for phone in ("a", "i", "u", "s", "p", "k")}
    for phone, sensor in (("s", "TT"), ("p", "LL"), ("k", "TD")):
        targets[phone][SENSORS.index(sensor), 1] = 8
    to_sh = np.outer(np.array(SENSORS) == "TT", (5, 0))
    prompts = ["a s i k u sh a p i", "u sh i p a s u k a", "i k a sh u p i s a"]
    size *= random.lognormal(0, 0.03)
    rows = ["utterance,order,style,text"]
    for number, kind in enumerate(random.permutation(36) % 6, 1):
        style, phones = ("casual", "clear")[kind % 2], prompts[kind // 2].split()
        targets["sh"] = targets["s"] + to_sh * (0.5 if style == "casual" else 1)
        edges = np.round(0.2 + np.cumsum([0, *random.normal(0.11, 0.004 * noise, len(phones))]), 3).tolist()
        places = [0 * to_sh, *(size * targets[phone] + random.normal(0, 0.6 * noise, to_sh.shape) for phone in phones)]
        times = np.arange(round((edges[-1] + 0.2) * 200)) / 200
        knots = [0, *np.convolve(edges, [0.5, 0.5], "valid"), times[-1]]
        track = REST[:, :2] + PchipInterpolator(knots, [*places, places[0]])(times)
        (folder / f"take{number}.csv").write_text(csv_text(times, track + random.normal(0, 0.03, track.shape), SENSORS))
        segments = list(zip([0, *edges], [*edges, float(times[-1])], ["", *phones, ""], strict=True))
        (folder / f"take{number}.TextGrid").write_text(textgrid([("phones", segments)]))
        rows.append(f"take{number},{number},{style},{' '.join(phones)}")
    folder.with_suffix(".csv").write_text("\n".join(rows))


def threefold(random: Random, measure: str, by: str, *, speakers: int = 10, contrast: float = 1.0) -> Design:
    """The group p, or the level a, has a third of the repetitions. A `contrast` of 0 merges [sh] with [s] for all."""
    counts = [3 if by == "group" and speaker % 2 else 9 for speaker in range(speakers)]
    tokens, trajectories = sentences(random, counts)
    if by == "level":
        repetition = tokens.groupby(["speaker", "text", "level"]).utterance.rank("dense")
        tokens = tokens[(tokens.level == "b") | (repetition <= 3)]
    else:
        tokens = tokens[tokens.level == "a"] if measure in ("range", "working_space", "sti") else tokens
    is_sh = (tokens.phone == "sh").to_numpy()[:, None]
    tokens = tokens.assign(**(tokens[list(CHANNELS)] + is_sh * (1 - contrast) * np.subtract(PLACES["s"], PLACES["sh"])))
    settings = {"by": by, "measures": [measure]}
    if measure in ("distance", "pillai"):
        settings |= {"by": "phone", "levels": ["s", "sh"], "interaction": by}
    return Design(tokens, settings, CHANNELS, trajectories=trajectories if measure == "sti" else None)


_WHO = {"between groups": {"by": "group"}, "paired": {"by": "level"}, "one speaker": {"by": "level", "speakers": 1}}
_WHAT = {
    **{name: {"measure": name} for name in ("range", "working_space", "sti", "distance", "pillai")},
    **{f"{name} of a merger": {"measure": name, "contrast": 0} for name in ("distance", "pillai")},
}
NULL_DESIGNS: dict[str, Callable[[Random], Design]] = {
    f"Threefold: {what}, {who}": partial(threefold, **asked, **design)
    for what, asked in _WHAT.items()
    for who, design in _WHO.items()
}
