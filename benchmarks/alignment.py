"""The aligner against TIMIT's own labels, and on prompts that are not what was said. The tests use this too."""

import argparse
import difflib
import tempfile
import time
from pathlib import Path

import numpy as np

from artiscope.acoustics.sound import opened_sound
from artiscope.alignment.aligner import Aligner, Alignment
from artiscope.alignment.dictionary import look_up
from artiscope.alignment.prompts import read_prompt
from artiscope.errors import FileError
from artiscope.formats.lab import read_samples
from artiscope.formats.records import Segment
from artiscope.sources.archives import unpack

# TIMIT's finer symbols, as the dictionary has them.
_BROADER = {"ax": "ah", "ax-h": "ah", "ix": "ih", "axr": "er", "ux": "uw", "hv": "hh", "nx": "n", "el": "l", "em": "m"}
_BROADER |= {"en": "n", "eng": "ng"}
_RELEASES = {"bcl": "b", "dcl": "d jh", "gcl": "g", "pcl": "p", "tcl": "t ch", "kcl": "k"}


def timit_sentences(folder: Path) -> list[Path]:
    return sorted(folder.rglob("s[ix]*.wav"))


def reference_phones(audio: Path) -> list[Segment]:
    """With each stop's closure and release as one phone."""
    phones: list[Segment] = []
    previous = ""
    for start, end, label in read_samples(audio.with_suffix(".phn"), 16_000):
        if label in _RELEASES.get(previous, "").split():
            start = phones.pop().start
        phones.append(Segment(start, end, label[0] if label in _RELEASES else _BROADER.get(label, label)))
        previous = label
    return phones


def align_all(prompts: dict[Path, str]) -> dict[Path, Alignment | None]:
    """None for a recording that is refused."""
    words, pronunciations = look_up({str(audio): prompt for audio, prompt in prompts.items()}, None, "")
    aligner = Aligner(pronunciations)
    alignments: dict[Path, Alignment | None] = {}
    for audio in prompts:
        try:
            with opened_sound(audio) as sound:
                alignments[audio] = aligner.align(sound, words[str(audio)], audio)
        except FileError:
            alignments[audio] = None
    return alignments


def midpoint_errors(audio: Path, ours: list[Segment]) -> list[float]:
    """In seconds, for the phones that both have."""
    theirs = reference_phones(audio)
    labels = [phone.label.rstrip("012").lower() for phone in ours], [phone.label for phone in theirs]
    errors = []
    for first, second, size in difflib.SequenceMatcher(None, *labels, autojunk=False).get_matching_blocks():
        for own, other in zip(ours[first : first + size], theirs[second : second + size], strict=True):
            errors.append((own.start + own.end - other.start - other.end) / 2)
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="the TIMIT sample")
    with tempfile.TemporaryDirectory() as scratch:
        unpack(parser.parse_args().archive, Path(scratch, "files"), "timit")
        sentences = timit_sentences(Path(scratch))
        prompts = [read_prompt(audio.with_suffix(".txt")) for audio in sentences]
        start = time.process_time()
        right = {audio: each for audio, each in align_all(dict(zip(sentences, prompts, strict=True))).items() if each}
        cost = (time.process_time() - start) / sum(reference_phones(audio)[-1].end for audio in sentences)
        errors = np.concatenate([midpoint_errors(audio, each.phones) for audio, each in right.items()])
        print(f"Aligned: {len(right)} of {len(sentences)}, at {cost:.2f} CPU seconds for a second of audio")
        print(f"Largest misfit: {max(each.misfit for each in right.values()):.0f}")
        within = [100 * np.mean(np.abs(errors) <= limit) for limit in (0.02, 0.05)]
        print(
            f"{len(errors)} phones: {within[0]:.1f}% within 20 ms, {within[1]:.1f}% within 50 ms, median "
            f"{1000 * np.median(errors):+.1f} ms"
        )
        wrong = {
            "Another sentence's prompt": [*prompts[1:], prompts[0]],
            "Only the first half of the words": [" ".join(each.split()[: len(each.split()) // 2]) for each in prompts],
            "One word replaced": [" ".join([*each.split()[:1], "garden", *each.split()[2:]]) for each in prompts],
        }
        for name, texts in wrong.items():
            refused = sum(each is None for each in align_all(dict(zip(sentences, texts, strict=True))).values())
            print(f"{name}: {refused} of {len(sentences)} refused", flush=True)


if __name__ == "__main__":
    main()
