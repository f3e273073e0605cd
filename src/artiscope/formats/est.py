"""Edinburgh Speech Tools tracks (MOCHA, mngu0), and the headerless text export of MOCHA."""

from pathlib import Path

import numpy as np

from artiscope.errors import FileError
from artiscope.formats.delimited import read_headerless
from artiscope.formats.records import Track, group_channels
from artiscope.formats.text import read_bytes, read_text

MOCHA_CHANNELS = [
    *("ui_x", "li_x", "ul_x", "ll_x", "tt_x", "ui_y", "li_y", "ul_y", "ll_y", "tt_y"),
    *("tb_x", "td_x", "v_x ", "****", "bn_x", "tb_y", "td_y", "v_y ", "****", "bn_y"),
]
_BYTE_ORDERS = {"01": "<f4", "10": ">f4"}


def read_est(path: Path) -> Track:
    """An Edinburgh Speech Tools track, or MOCHA's columns as text without a header."""
    content = read_bytes(path)
    if not content.startswith(b"EST_File"):
        return _track(path, MOCHA_CHANNELS, read_headerless(path, read_text(path), 22), flagged=True)
    head, found, rest = content.partition(b"EST_Header_End")
    if not found:
        raise FileError(path, "it is truncated: the header has no end")
    pairs = (line.split(None, 1) for line in head.decode("latin-1").split("\n"))
    header = {pair[0]: pair[1].strip() if len(pair) > 1 else "" for pair in pairs if pair}
    try:
        frames = int(header["NumFrames"])
        names = [header[f"Channel_{index}"] for index in range(int(header["NumChannels"]))]
        dtype = None if header["DataType"] == "ascii" else _BYTE_ORDERS[header["ByteOrder"]]
    except (KeyError, ValueError) as error:
        raise FileError(path, f"its header is incomplete or damaged ({error})") from None
    flagged = "BreaksPresent" in header
    width = 1 + flagged + len(names)
    body = rest.partition(b"\n")[2]
    if dtype is None:
        rows = read_headerless(path, body.decode("latin-1"), width)
    else:
        rows = np.frombuffer(body, dtype, len(body) // (4 * width) * width).reshape(-1, width)
    if len(rows) != frames:
        raise FileError(path, f"it is truncated or damaged: it holds {len(rows)} frames and declares {frames}")
    return _track(path, names, rows.astype(float), flagged=flagged)


def _track(path: Path, names: list[str], rows: np.ndarray, *, flagged: bool) -> Track:
    sensors, positions = group_channels(path, names, rows[:, 1 + flagged :])
    if flagged:
        positions[rows[:, 1] != 1] = np.nan
    return Track(rows[:, 0], sensors, positions)
