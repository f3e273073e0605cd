"""The aligner's ARPAbet in MOCHA's symbols, for a speaker whose other labels and phone table use those."""

_MOCHA = {
    "AA": "aa", "AE": "a", "AH": "uh", "AH0": "@", "AX": "@", "AXR": "@",
    "AO": "oo", "AW": "ow", "AY": "ai", "EH": "e", "ER": "@@",
    "ER0": "@", "EY": "ei", "HH": "h", "IH": "i", "IY": "ii", "IY0": "iy",
    "OW": "ou", "OY": "oi", "UH": "u", "UW": "uu",
}  # fmt: skip


def in_mocha_symbols(label: str) -> str:
    """An ARPAbet label as MOCHA spells that phone."""
    plain = label.rstrip("012")
    return _MOCHA.get(label) or _MOCHA.get(plain) or plain.lower()
