"""Synthetic voices with known formants, as files and as a table of tokens."""

import numpy as np
import pandas as pd

from artiscope.acoustics.burg import MEASURED, TRACK_POINTS

VOWELS = {
    "iy": (290, 2250, 2950),
    "ih": (400, 1950, 2600),
    "eh": (550, 1800, 2500),
    "ae": (690, 1680, 2450),
    "aa": (730, 1120, 2450),
    "ao": (570, 880, 2450),
    "uh": (450, 1080, 2300),
    "uw": (310, 950, 2250),
}


def vowel_table(seed=0, speakers=12, repeats=20):
    """Vocal tracts differ by up to a quarter. Every second speaker is young."""
    random = np.random.default_rng(seed)
    tables = []
    for number in range(speakers):
        phones = random.permutation(list(VOWELS) * repeats)
        habits = {phone: np.array(each) * random.lognormal(0, 0.015, 3) for phone, each in VOWELS.items()}
        formants = np.array([habits[phone] for phone in phones]) * random.lognormal(0, 0.05, (len(phones), 3))
        table = pd.DataFrame(random.uniform(1, 1.25) * formants, columns=list(MEASURED))
        places = np.arange(len(phones))
        names = {"speaker": f"s{number}", "utterance": f"s{number}/talk", "token": [f"s{number}_{at}" for at in places]}
        times = {"start": places / 2, "end": places / 2 + 0.2, "unit": 1000 * number + places // 4, "order": number}
        tables.append(table.assign(**names, **times, phone=phones, group="old" if number % 2 else "young"))
    tokens = pd.concat(tables, ignore_index=True)
    glide = {f"{name}_{point}": tokens[name] for name in MEASURED for point in (20, 80)}
    return tokens.assign(**glide, **{"class": "vowel"}, ipa=tokens.phone, word="", alternatives="none")


def level_tracks(tokens):
    """Each token's formants at every point."""
    rows = tokens.loc[tokens.index.repeat(len(TRACK_POINTS)), ["token", *MEASURED]]
    return rows.assign(point=np.tile(TRACK_POINTS, len(tokens))).reset_index(drop=True)
