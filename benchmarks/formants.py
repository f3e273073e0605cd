"""Formants of the TIMIT sample, as recorded and with its women played faster, as a stand-in for children."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timit_formants import as_recorded, first_sentences, percent_off, played_faster, vowel_tokens

from artiscope.phonetics.alphabets import Alphabet
from artiscope.phonetics.vowels import qualities_of
from artiscope.sources.archives import unpack


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="the TIMIT sample")
    with tempfile.TemporaryDirectory() as scratch:
        unpack(parser.parse_args().archive, Path(scratch, "files"), "timit")
        tokens = vowel_tokens(sorted(Path(scratch).rglob("s[ix]*.wav")))
        original = as_recorded(tokens)
        is_female = tokens.speaker.str.contains("-f")
        for name, own in (("Men", tokens[~is_female]), ("Women", tokens[is_female])):
            own = own[own.phone.map(Alphabet.ARPABET.vowel_symbol).map(qualities_of) == 1]
            logs = np.log(original.loc[own.index, ["f1", "f2"]])
            strays = (logs - logs.groupby([own.speaker, own.phone]).transform("median")).abs()
            print(f"{name}: mean distance from the vowel's median, %: {(100 * strays.mean()).round(2).to_dict()}")
        if "formant_note" in original:
            print(f"Notes on {len(original)} tokens: {original.formant_note.value_counts().to_dict()}")
        women = tokens[is_female]
        print(f"Played faster: {percent_off(played_faster(women, Path(scratch)), original):.1f}% of F2 values are off")
        pairs = pd.concat(played_faster(first_sentences(women, 2, skip), Path(scratch)) for skip in (0, 2, 4, 6))
        print(f"With two sentences a speaker: {percent_off(pairs, original):.1f}%")


if __name__ == "__main__":
    main()
