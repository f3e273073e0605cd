"""What was analysed, and what was left out."""

import pandas as pd

from artiscope import layout
from artiscope.corpus.ledger import Ledger
from artiscope.errors import listing
from artiscope.formats.delimited import column_key
from artiscope.report.blocks import Block, Paragraph, Section, pictures, table
from artiscope.results import Results
from artiscope.roles.ipa import ipa_note

_NAMES_SHOWN = 12
_GRANDS = {
    "tokens": "The grand distribution is all tokens of these phones.",
    "balanced": "The grand distribution gives each of these phones the same weight.",
    "all_frames": "The grand distribution is every frame, labelled or not; these phones were analysed.",
}


def speaker_data(results: Results) -> Section:
    sampling = results.json(layout.SAMPLING)
    ledger = Ledger.load(results.path(layout.SPEAKER_LEDGER))
    phones = results.table(layout.PHONES)
    quality = results.table(layout.QUALITY)
    channels = sampling["channels"]
    dropped = results.table(layout.DROPPED_TOKENS).reason.value_counts().rename("tokens").reset_index()
    used = sampling["utterances"]
    flagged = quality.utterance[quality.action == "flag"].nunique()
    inventory = ", ".join(
        f"{row.phone if row.ipa == row.phone else f'{row.phone} [{row.ipa}]'}\u00a0({row.tokens})"
        for row in phones.itertuples()
    )
    ipa = ipa_note(phones, channels)
    return Section(
        "Recordings",
        [
            Paragraph(
                f"{phones.tokens.sum():,} tokens of {len(phones)} phones from "
                f"{used} utterances, on the channels {' '.join(channels)}. "
                f"Utterances left out: {len(ledger.excluded)}; flagged but used: {flagged}. Further tokens dropped: "
                f"{dropped.tokens.sum()}."
            ),
            Paragraph(sampling["drift"]),
            *_remarks(ledger),
            *(Paragraph(text, warning=True) for text in metadata_warnings(results)),
            *map(Paragraph, results.json(layout.METADATA_NOTES)),
            Paragraph(
                f"Each token is a row of {layout.ALL_TOKENS}, with its context, ready for R. Its movement from start "
                f"to end is in {results.name(layout.TRAJECTORIES)}."
            ),
            *([Paragraph(ipa)] if ipa else []),
            Paragraph(
                f"Roles are relative to the grand distribution. {_GRANDS[sampling['grand']]} "
                f"With their tokens: {inventory}."
            ),
            *table(
                f"Utterances left out ({results.name(layout.EXCLUDED_TRACKS)})",
                _by_reason(results.table(layout.EXCLUDED_TRACKS)),
            ),
            *table(f"Tokens dropped ({results.name(layout.DROPPED_TOKENS)})", dropped),
            _session_checks(results, layout.TRACK_CHECKS, layout.SPEAKER_FIGURES),
            Section(
                "Quality checks, outlying tokens and drift",
                [
                    *table(f"Findings ({results.name(layout.QUALITY)}); times in seconds", quality),
                    *table(
                        "The most outlying tokens; offset in mm from the phone's median",
                        results.table(layout.OUTLIERS).head(15),
                    ),
                    *pictures(results, layout.SPEAKER_FIGURES, only=("drift",)),
                ],
                folded=True,
            ),
            *pictures(results, layout.SPEAKER_FIGURES, only=("outlines", "distributions")),
        ],
        folded=True,
    )


def metadata_warnings(results: Results) -> list[str]:
    unlisted = results.table(layout.WITHOUT_METADATA).utterance
    text = (
        f"The metadata table has no row for {len(unlisted)} of the utterances, so no comparison by its columns uses "
        f"them: {_some(unlisted)} ({results.name(layout.WITHOUT_METADATA)})."
    )
    return [text] if len(unlisted) else []


def corpus_data(results: Results, features: list[str]) -> Section:
    ledger = Ledger.load(results.path(layout.AUDIO_LEDGER))
    columns = set(results.json(layout.TRAINING_COUNTS)["frames"])
    if idle := sorted(columns - set(map(column_key, features))):
        ledger.notes.append(f"Columns of the feature table that no continuum was trained on: {listing(idle)}.")
    sets = (
        results.table(layout.SPEAKER_SETS)
        .groupby("set")
        .agg(
            speakers=("speaker", "size"),
            utterances=("utterances", "sum"),
            frames=("frames", "sum"),
            names=("speaker", _some),
        )
    )
    return Section(
        "Recordings",
        [
            *_remarks(ledger),
            *table(f"The split by speaker ({results.name(layout.SPEAKER_SETS)})", sets.reset_index()),
            _session_checks(results, layout.AUDIO_CHECKS, layout.CONTINUUM_FIGURES),
            *table(
                f"Findings ({results.name(layout.AUDIO_QUALITY)}); times in seconds",
                results.table(layout.AUDIO_QUALITY),
            ),
            Section(
                f"Utterances left out: {len(ledger.excluded)}",
                table(results.name(layout.EXCLUDED_AUDIO), _by_reason(results.table(layout.EXCLUDED_AUDIO))),
                folded=True,
            )
            if ledger.excluded
            else Paragraph("No utterance was left out."),
        ],
        folded=True,
    )


def _session_checks(results: Results, checks: str, figures: str) -> Section:
    verdicts = results.table(checks)
    blocks: list[Block] = []
    for row in verdicts.itertuples():
        blocks.append(Paragraph(row.summary, f"{row.check.capitalize()}: {row.outcome}.", row.outcome == "confirmed"))
        blocks += pictures(results, figures, only=(f"check-{row.check}",))
    return Section("Checks of the whole session", blocks, folded=bool((verdicts.outcome == "passed").all()))


def _remarks(ledger: Ledger) -> list[Block]:
    return [*(Paragraph(text, warning=True) for text in ledger.warnings), *map(Paragraph, ledger.notes)]


def _by_reason(excluded: pd.DataFrame) -> pd.DataFrame:
    grouped = excluded.groupby("reason", sort=False).utterance.agg(count="size", utterances=_some)
    return grouped.reset_index()[["utterances", "count", "reason"]]


def _some(names: pd.Series) -> str:
    return ", ".join(names.head(_NAMES_SHOWN)) + (", …" if len(names) > _NAMES_SHOWN else "")
