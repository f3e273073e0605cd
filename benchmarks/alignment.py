"""The aligner against TIMIT's own labels, and on prompts that are not what was said."""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from timit_alignments import (
    align_all,
    between_pauses,
    cough,
    first_word_error,
    midpoint_errors,
    reference_phones,
    samples_of,
    timit_sentences,
    two_words,
)

from artiscope.alignment.prompts import read_prompt
from artiscope.sources.archives import unpack


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="the TIMIT sample")
    parser.add_argument("--before", type=Path, nargs="*", default=[], help="further sounds to put first, at 16 kHz")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        unpack(options.archive, Path(scratch, "files"), "timit")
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
        extras = {"Nothing": None, "A cough": cough, "Two other words": two_words}
        extras |= {path.name: partial(between_pauses, samples_of(path)) for path in options.before}
        for name, before in extras.items():
            aligned = align_all(dict(zip(sentences, prompts, strict=True)), before) if before else right
            errors = [first_word_error(audio, each) for audio, each in aligned.items() if each]
            late = sum(error > 0.1 for error in errors)
            print(f"{name} before the prompt: {len(errors)} accepted, {late} with the first word over 0.1 s off")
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
