"""What was analysed, and what was left out."""

from collections.abc import Iterator

from artiscope.checks.report import check_warnings, session_checks
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.report import by_reason, ledger_warnings, remarks
from artiscope.ema.grand_choice import KINDS
from artiscope.ema.methods import track_methods
from artiscope.ema.outputs import (
    DROPPED_TOKENS,
    EXCLUDED_TRACKS,
    OUTLIERS,
    PHONES,
    QUALITY,
    SAMPLING,
    SPEAKER_FIGURES,
    SPEAKER_LEDGER,
    TRACK_CHECKS,
)
from artiscope.errors import listing
from artiscope.page.blocks import Block, Paragraph, Section, pictures, table
from artiscope.page.part import About, Part
from artiscope.phonetics.names import Names
from artiscope.support.results import Results
from artiscope.support.settings import Entry, WholeConfig


def plain_names_of(results: Results, speakers: list[Entry]) -> Names:
    """Plain words for the sensors and channels that any of the speakers has."""
    sensors = [sensor for each in speakers for sensor in results.json(SAMPLING, speaker=each.name)["sensors"]]
    distances = {name: own.distance for each in speakers for name, own in each.derived.items() if own.distance}
    return Names.of(list(dict.fromkeys(sensors)), distances)


def _recordings(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    sampling = results.json(SAMPLING)
    ledger = Ledger.load(results.path(SPEAKER_LEDGER))
    phones = results.table(PHONES)
    quality = results.table(QUALITY)
    dropped = results.table(DROPPED_TOKENS).reason.value_counts().rename("tokens").reset_index()
    flagged = quality.utterance[quality.action == "flag"].nunique()
    inventory = ", ".join(
        f"{row.phone if row.ipa == row.phone else f'{row.phone} [{row.ipa}]'}\u00a0({row.tokens})"
        for row in phones.itertuples()
    )
    single_takes = [
        *table(f"Findings ({results.name(QUALITY)}); times in seconds", quality),
        *table("The most outlying tokens; offset in mm from the phone's median", results.table(OUTLIERS).head(15)),
        *pictures(results, SPEAKER_FIGURES, only=("drift",)),
    ]
    return [
        Paragraph(
            f"{phones.tokens.sum():,} tokens of {len(phones)} phones from {sampling['utterances']} utterances, on the "
            f"channels {' '.join(sampling['channels'])}. Utterances left out: {len(ledger.excluded)}; flagged but "
            f"used: {flagged}. Further tokens dropped: {dropped.tokens.sum()}."
        ),
        Paragraph(" ".join(sampling["drift"])),
        *remarks(ledger),
        Paragraph(
            f"Roles are relative to the grand distribution. It is {KINDS[sampling['grand']]}. "
            f"The analysed phones, with their tokens: {inventory}."
        ),
        *table(f"Utterances left out ({results.name(EXCLUDED_TRACKS)})", by_reason(results.table(EXCLUDED_TRACKS))),
        *table(f"Tokens dropped ({results.name(DROPPED_TOKENS)})", dropped),
        session_checks(results, TRACK_CHECKS, SPEAKER_FIGURES),
        Section("Quality checks, outlying tokens and drift", single_takes, folded=True),
        *pictures(results, SPEAKER_FIGURES, only=("outlines", "distributions")),
    ]


def _speaker_warnings(results: Results, config: WholeConfig, speaker: Entry) -> list[str]:
    ledger = Ledger.load(results.path(SPEAKER_LEDGER))
    return [*ledger_warnings(ledger), *check_warnings(results, TRACK_CHECKS)]


def _unknown_phones(results: Results, config: WholeConfig) -> Iterator[tuple[str, str]]:
    tables = [results.table(PHONES, speaker=speaker.name) for speaker in config.speakers]
    known = {label for own in tables for label in (*own.phone, *own.ipa)}
    if unknown := [phone for phone in config.figures.phones if phone not in known]:
        yield "Figures", f"`figures.phones` lists {listing(unknown)}, which no speaker has."


REPORT = Part(
    speaker=About(warnings=_speaker_warnings, recordings=_recordings), warnings=_unknown_phones, methods=track_methods
)
