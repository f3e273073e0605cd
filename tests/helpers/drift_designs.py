"""Effects that change slowly, planted in a speaker's table of tokens. It has `order`, and each channel's drift."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from token_designs import Random

PLANTED_MM = -2.0


class Course(NamedTuple):
    """How a term goes through a session."""

    of_time: Callable[[np.ndarray], np.ndarray]  # from the share of the session that has passed, to 0 to 1
    is_slope: bool = False
    in_one_word: bool = False
    is_counterbalanced: bool = False  # every other speaker has it the other way round


COURSES = {
    "Two counterbalanced blocks": Course(lambda time: time >= 0.5, is_counterbalanced=True),
    "Thirty blocks": Course(lambda time: np.floor(30 * time) % 2),
    "ABA": Course(lambda time: np.floor(3 * time) == 1),
    "Before and after": Course(lambda time: time >= 0.5),
    "A ramp in all words": Course(lambda time: np.clip(3 * time - 1, 0, 1), is_slope=True),
    "A ramp in one word": Course(lambda time: np.clip(3 * time - 1, 0, 1), is_slope=True, in_one_word=True),
    "Fatigue": Course(lambda time: time, is_slope=True),
}


def planted_study(
    tokens: pd.DataFrame, channels: list[str], course: Course, random: Random, *, speakers: int, has_drift: bool
) -> pd.DataFrame:
    """Each speaker has the takes in a new order, under the session's own drift. `term` lowers the first channel.

    The commonest phone stands in for one word. The columns of drift get what a correction would find: the planted
    effect too, since that changes slowly.
    """
    drifts = [f"{channel}_drift" for channel in channels]
    steady = tokens[channels].to_numpy() - tokens[drifts].to_numpy()
    takes = pd.factorize(tokens.order, sort=True)[0]
    drift = tokens[drifts].groupby(takes).mean().to_numpy() * has_drift
    is_moved = (tokens.phone == tokens.phone.mode()[0]) | (not course.in_one_word)
    tables = []
    for speaker in range(speakers):
        order = random.permutation(len(drift))[takes]
        term = course.of_time(order / len(drift)) * 1.0
        if course.is_counterbalanced and speaker % 2:
            term = 1 - term
        own = tokens.assign(speaker=f"made-up {speaker}", order=order, term=term, is_moved=is_moved)
        own[channels] = steady + drift[order] + random.normal(0, 0.3, steady.shape)
        own[drifts] = drift[order]
        own[channels[0]] += PLANTED_MM * term * is_moved
        own[drifts[0]] += PLANTED_MM * term * is_moved.mean()
        tables.append(own)
    return pd.concat(tables, ignore_index=True)


def settings_of(course: Course) -> dict:
    return {"by": "term", "measures": ["position"]} | ({"slope": True} if course.is_slope else {"levels": [1, 0]})
