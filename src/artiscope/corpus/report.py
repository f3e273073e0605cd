"""What the report says of labels, and of recordings that were left out. It serves speakers and corpora alike."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import shorten

import pandas as pd

from artiscope.config import Entry
from artiscope.corpus.aligned import ALIGNED_LABELS
from artiscope.corpus.analysis import TOKENS
from artiscope.corpus.ledger import BY_CORRECTIONS, BY_FILES, BY_SPEAKERS, Ledger
from artiscope.corpus.plan import section_of
from artiscope.corpus.settings import LabelSettings
from artiscope.corpus.utterances import STRESS_DROPPING
from artiscope.english import counted, joined, listing
from artiscope.page.blocks import Block, Paragraph
from artiscope.page.part import Remark
from artiscope.sources.addresses import is_demo
from artiscope.support.results import Results

_NAMES_SHOWN = 12
_LONGEST_NOTE = 240
# By their presets.
_CORPORA = {
    "mocha": "MOCHA-TIMIT (Wrench, 1999)",
    "timit": "TIMIT (Garofolo et al., 1993)",
    "haskins": "the Haskins rate comparison corpus (Tiede et al., 2017)",
    "mngu0": "mngu0 (Richmond et al., 2011)",
    "usc-timit": "USC-TIMIT (Narayanan et al., 2014)",
    "xrmb": "the X-ray microbeam database (Westbury et al., 1994)",
}


def ledger_paragraphs(ledger: Ledger) -> list[Block]:
    """The ledger's warnings, and then its notes."""
    return [*(Paragraph(text, warning=True) for text in ledger.warnings), *map(Paragraph, ledger.notes)]


def by_reason(excluded: pd.DataFrame) -> pd.DataFrame:
    """The table of utterances that are left out, with one row for each reason."""
    grouped = excluded.groupby("reason", sort=False).utterance.agg(count="size", utterances=some_names)
    return grouped.reset_index()[["utterances", "count", "reason"]]


def some_names(names: pd.Series) -> str:
    """The first few, for a cell or a sentence."""
    return ", ".join(names.head(_NAMES_SHOWN)) + (", …" if len(names) > _NAMES_SHOWN else "")


def label_sentences(results: Results, entry: Entry) -> Iterator[str]:
    """For the methods: one for each setting that changed the entry's labels or its choice of recordings."""
    results = results.within(section=section_of(entry), name=entry.name)
    if (corpus := _CORPORA.get(str(entry.preset).lower())) and not is_demo(entry.source):
        # A preset may also serve a lab's own recordings in that corpus's format.
        is_known = (entry.published or entry.name).casefold() in ("msak0", "fsew0", "timit")
        yield f"The recordings were {'from' if is_known else 'read by the conventions of'} {corpus}."
    if results.took(ALIGNED_LABELS, TOKENS):
        own = ", and further pronunciations of our own" if entry.pronunciations else ""
        yield (
            "Recordings without labels were aligned to their prompts by PocketSphinx (Huggins-Daines et al., 2006), "
            f"with its model of American English and the CMU Pronouncing Dictionary{own}."
        )
    if entry.labels:
        yield f"Labels were taken from {entry.labels} where it had them."
    if entry.corrections:
        yield f"The corrections in {Path(entry.corrections).name} were applied."
    if entry.phone_tier:
        yield f"Phones were read from the tier {entry.phone_tier}."
    yield from _clock(entry)
    if results.took(STRESS_DROPPING, TOKENS):
        yield "ARPAbet's stress digits were dropped, but unstressed AH and ER were kept apart."
    if entry.phone_map:
        yield f"Labels were renamed: {listing((f'{old} to {new}' for old, new in entry.phone_map.items()), 1000)}."
    for labels, kind in ((entry.silence, "pauses"), (entry.ignore, "noise"), (entry.speech, "phones")):
        if labels:
            yield f"The labels {listing(labels)} were taken for {kind}."
    yield from filter_sentences("recordings", entry.files.include, entry.files.exclude)
    if entry.audio_channel:
        yield f"Audio was read from channel {entry.audio_channel}."
    if entry.confirmed:
        yield f"The checks of {listing(entry.confirmed)} were not allowed to stop the analysis."


def for_whom(who: str, sentences: Sequence[str]) -> str:
    """For the methods: a paragraph whose first words say whom it is about."""
    text = " ".join(sentences)
    is_ordinary_word = text.split()[0].istitle() and text.split()[0].isalpha()
    return f"For {who}, {text[0].lower() if is_ordinary_word else text[0]}{text[1:]}"


def _clock(settings: LabelSettings) -> Iterator[str]:
    if settings.label_rate:
        yield f"Label times were counted at {settings.label_rate:g} a second."
    if settings.label_stretch != 1:
        yield f"Label times were multiplied by {settings.label_stretch:.10g}."
    if settings.label_offset:
        yield (
            f"Labels were moved {1000 * abs(settings.label_offset):g} ms "
            f"{'later' if settings.label_offset > 0 else 'earlier'}."
        )


def filter_sentences(things: str, include: Sequence[str], exclude: Sequence[str]) -> Iterator[str]:
    """For the methods: which `things` a filter has kept and left out."""
    if include:
        yield f"Only {things} that match {joined(include, 'or')} were used."
    if exclude:
        yield f"{things.capitalize()} that match {joined(exclude, 'or')} were left out."


def exclusions(ledger: Ledger) -> str:
    """A clause that counts the recordings left out, by cause."""
    reasons = list(ledger.excluded.values())
    counts = {
        "by the corrections": sum(reason.startswith(BY_CORRECTIONS) for reason in reasons),
        "by name": reasons.count(BY_FILES) + reasons.count(BY_SPEAKERS),
        "as faulty or incomplete": len(ledger.left_out_unasked()),
    }
    causes = [cause for cause, count in counts.items() if count]
    if not causes:
        return "no recording was left out"
    left_out = f"{counted(len(reasons), 'recording')} {'was' if len(reasons) == 1 else 'were'} left out"
    if sum(counts.values()) == len(reasons) and len(causes) == 1:
        return f"{left_out} {causes[0]}"
    return f"{left_out}: {joined(f'{counts[cause]} {cause}' for cause in causes)}"


def ledger_remarks(ledger: Ledger, entry: Entry) -> Iterator[Remark]:
    """Its warnings, the recordings that were left out, the changes to the labels, and its notes."""
    yield from map(Remark, ledger.warnings)
    if unasked := ledger.left_out_unasked():
        yield Remark(
            f"{counted(len(unasked), 'recording')} left out as faulty or incomplete: {listing(unasked, 5)}. The "
            "reasons are in excluded.tsv."
        )
    if len(ledger.excluded) > len(unasked):
        yield Remark(f"{exclusions(ledger)}.", f"{counted(len(ledger.excluded), 'recording')} left out")
    if entry.corrections:
        yield Remark(f"The corrections in {Path(entry.corrections).name} were applied.", "corrections applied")
    for sentence in _clock(entry):
        yield Remark(sentence, "label times changed")
    for note in ledger.notes:
        yield Remark(shorten(note, _LONGEST_NOTE, placeholder=" …"), counted(len(ledger.notes), "further note"))
