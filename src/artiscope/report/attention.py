"""What the reader should know before trusting any result. The run prints these too."""

from collections import defaultdict

from artiscope import layout
from artiscope.config import Config
from artiscope.corpus.ledger import Ledger
from artiscope.errors import listing
from artiscope.report.data_sections import metadata_warnings
from artiscope.results import Results
from artiscope.sources.addresses import is_demo

_MOST_NAMED = 8


def warnings_of(results: Results, config: Config) -> list[str]:
    """One that several speakers share is given once."""
    subjects: dict[str, list[str]] = defaultdict(list)
    for entry in config.entries:
        if is_demo(entry.source):
            subjects["Synthetic data, whose results say nothing about real speech."].append(entry.name)
    for speaker in config.speakers:
        own = results.within(speaker=speaker.name, scored=speaker.name)
        texts = _of_recordings(own, layout.SPEAKER_LEDGER, layout.TRACK_CHECKS) + metadata_warnings(own)
        if speaker.scored_by and (unscored := (own.table(layout.ACOUSTIC_TOKENS).reason != "").sum()):
            texts.append(f"{unscored:,} tokens have no audio scores; see Audio against the tongue.")
        for text in texts:
            subjects[text].append(speaker.name)
    for corpus in config.corpora:
        for text in _of_recordings(results.within(corpus=corpus.name), layout.AUDIO_LEDGER, layout.AUDIO_CHECKS):
            subjects[text].append(corpus.name)
    for comparison in config.comparisons:
        for text in _of_comparison(results.within(comparison=comparison.name)):
            subjects[text].append(f"Comparison {comparison.name}")
    if unknown := _unknown_phones(results, config):
        subjects[f"`figures.phones` lists {listing(unknown)}, which no speaker has."].append("Figures")
    return [f"{listing(names, _MOST_NAMED)}: {text}" for text, names in subjects.items()]


def _of_recordings(results: Results, ledger_pattern: str, checks: str) -> list[str]:
    ledger = Ledger.load(results.path(ledger_pattern))
    texts = list(ledger.warnings)
    if unasked := ledger.left_out_unasked():
        texts.append(
            f"{len(unasked)} of the recordings {'was' if len(unasked) == 1 else 'were'} left out as faulty or "
            f"incomplete: {listing(unasked, 5)}. The reasons are under Recordings, and in excluded.tsv."
        )
    for row in results.table(checks).itertuples():
        if row.outcome == "confirmed":
            texts.append(f"{row.summary} The config confirms that this is right (`confirmed: [{row.check}]`).")
        elif row.outcome == "not checked":
            texts.append(row.summary)
    return texts


def _of_comparison(results: Results) -> list[str]:
    differences = results.table(layout.DIFFERENCES, text=["level"])
    if differences.empty:
        return ["Nothing could be tested; its section says why."]
    if count := (differences.significant & differences.confounded).sum():
        return [
            f"{count:,} significant differences may be only the sensors' drift: the levels were recorded in blocks."
        ]
    return []


def _unknown_phones(results: Results, config: Config) -> list[str]:
    tables = [results.table(layout.PHONES, speaker=speaker.name) for speaker in config.speakers]
    known = {label for table in tables for label in (*table.phone, *table.ipa)}
    return [phone for phone in config.figures.phones if phone not in known]
