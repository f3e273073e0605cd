"""What was analysed, and what was left out."""

from collections import Counter
from collections.abc import Iterator, Mapping

import pandas as pd

from artiscope.checks.report import FINDINGS_TITLE, check_remarks, findings_in_words, session_checks
from artiscope.config import Config, Speaker
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.report import by_reason, ledger_paragraphs, ledger_remarks
from artiscope.ema.analysis import (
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
from artiscope.ema.grand_choice import KINDS
from artiscope.ema.methods import track_methods
from artiscope.english import counted, listing
from artiscope.page.blocks import Block, Paragraph, Section, picture_files, pictures, table
from artiscope.page.part import About, Part, Remark
from artiscope.phonetics.names import Names
from artiscope.support.results import Results

_PLACEMENT_TITLE = "Drift and steps of the sensors"


def plain_names_of(results: Results, speakers: list[Speaker]) -> Names:
    """Plain words for the sensors and channels that any of the speakers has."""
    sensors = [sensor for each in speakers for sensor in results.json(SAMPLING, speaker=each.name)["sensors"]]
    distances = {name: own.distance for each in speakers for name, own in each.derived.items() if own.distance}
    points = {
        name: part for each in speakers for name, part in results.json(SAMPLING, speaker=each.name)["points"].items()
    }
    return Names.of(list(dict.fromkeys(sensors)), distances, points)


def symbols_of(results: Results, speakers: list[Speaker]) -> dict[str, str]:
    """Each phone's IPA symbol, with its label too if it shares the symbol with another phone."""
    return distinct_symbols([results.table(PHONES, speaker=speaker.name) for speaker in speakers])


def distinct_symbols(tables: list[pd.DataFrame]) -> dict[str, str]:
    """The same, from tables of phones."""
    symbols = {phone: ipa for own in reversed(tables) for phone, ipa in zip(own.phone, own.ipa, strict=True)}
    uses = Counter(symbols.values())
    return {phone: f"{ipa}({phone})" if uses[ipa] > 1 else ipa for phone, ipa in symbols.items()}


def in_symbols(rows: pd.DataFrame, symbols: Mapping[str, str]) -> pd.DataFrame:
    """A table for the reader, with its phones in the IPA. A label that is not analysed stays as it is."""
    columns = rows.columns.intersection(["phone", "other_phone"])
    return rows.assign(**{column: rows[column].map(symbols).fillna(rows[column]) for column in columns})


def _recordings(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    sampling = results.json(SAMPLING)
    ledger = Ledger.load(results.path(SPEAKER_LEDGER))
    phones = results.table(PHONES)
    quality = results.table(QUALITY)
    dropped = results.table(DROPPED_TOKENS).reason.value_counts().rename("tokens").reset_index()
    flagged = quality.utterance[quality.action == "flag"].nunique()
    inventory = ", ".join(
        f"[{row.ipa}]\u00a0{row.tokens}{'' if row.ipa == row.phone else f' (labelled {row.phone})'}"
        for row in phones.itertuples()
    )
    outliers = in_symbols(results.table(OUTLIERS).drop(columns="token"), symbols_of(results, [speaker]))
    single_takes = [
        *findings_in_words(results, QUALITY),
        *table(
            f"The most outlying tokens, in mm from the phone's median ({results.name(OUTLIERS)})", outliers, most=15
        ),
    ]
    placement = [Paragraph(" ".join(sampling["drift"].values())), *pictures(results, SPEAKER_FIGURES, only=("drift",))]
    return [
        Paragraph(
            f"{phones.tokens.sum():,} tokens of {len(phones)} phones from {sampling['utterances']} utterances, on the "
            f"channels {' '.join(sampling['channels'])}. Utterances left out: {len(ledger.excluded)}; flagged but "
            f"used: {flagged}. Further tokens dropped: {dropped.tokens.sum()}."
        ),
        *ledger_paragraphs(ledger),
        Paragraph(
            f"Roles are relative to the grand distribution. It is {KINDS[sampling['grand']]}. "
            f"The analysed phones, with their tokens: {inventory}."
        ),
        *table(f"Utterances left out ({results.name(EXCLUDED_TRACKS)})", by_reason(results.table(EXCLUDED_TRACKS))),
        *table(f"Tokens dropped ({results.name(DROPPED_TOKENS)})", dropped),
        session_checks(results, TRACK_CHECKS, SPEAKER_FIGURES),
        Section(FINDINGS_TITLE, single_takes, folded=True),
        Section(_PLACEMENT_TITLE, placement, folded=True),
        *picture_files(results, SPEAKER_FIGURES, only=("outlines", "distributions")),
    ]


def _contours(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    return pictures(results, SPEAKER_FIGURES, only=("contours",))


def _speaker_remarks(results: Results, config: Config, speaker: Speaker) -> Iterator[Remark]:
    yield from check_remarks(results, TRACK_CHECKS, QUALITY)
    if len(dropped := results.table(DROPPED_TOKENS)):
        brief = f"{counted(len(dropped), 'token')} left out"
        reasons = listing(f"{reason} ({count:,})" for reason, count in dropped.reason.value_counts().items())
        yield Remark(f"{brief}: {reasons}.", brief)
    for brief, text in results.json(SAMPLING)["drift"].items():
        yield Remark(text, brief, _PLACEMENT_TITLE)
    yield from ledger_remarks(Ledger.load(results.path(SPEAKER_LEDGER)), speaker)


def _unknown_phones(results: Results, config: Config) -> Iterator[tuple[str, Remark]]:
    tables = [results.table(PHONES, speaker=speaker.name) for speaker in config.speakers]
    known = {label for own in tables for label in (*own.phone, *own.ipa)}
    if unknown := [phone for phone in config.figures.phones if phone not in known]:
        yield "Figures", Remark(f"`figures.phones` lists {listing(unknown)}, which no speaker has.", section="")


def _introduction(results: Results, speakers: list[Speaker]) -> list[Block]:
    return [Paragraph(plain_names_of(results, speakers).key)]


REPORT = Part(
    introduction=_introduction,
    speaker=About(remarks=_speaker_remarks, findings=_contours, recordings=_recordings),
    remarks=_unknown_phones,
    methods=track_methods,
)
