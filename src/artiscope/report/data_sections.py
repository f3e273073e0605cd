"""What was analysed, and what was left out."""

import pandas as pd

from artiscope.continuum.feature_table import FeatureTable
from artiscope.errors import listing
from artiscope.formats.delimited import column_key
from artiscope.labelling.ledger import Ledger
from artiscope.report.blocks import Block, Paragraph, Section, pictures, table
from artiscope.report.results import corpus_tables, ema_tables
from artiscope.roles.ipa import ipa_note
from artiscope.study.plan import Study

_NAMES_SHOWN = 12
_GRANDS = {
    "tokens": "The grand distribution is all tokens of these phones.",
    "balanced": "The grand distribution gives each of these phones the same weight.",
    "all_frames": "The grand distribution is every frame, labelled or not; these phones were analysed.",
}


def speaker_ledger(study: Study, name: str) -> Ledger:
    return Ledger.load(study.results / "ema" / name / "work/quality.json")


def corpus_ledger(study: Study, name: str) -> Ledger:
    return Ledger.load(study.results / "continuum" / name / "frames.json")


def speaker_data(study: Study, name: str) -> Section:
    tables, ledger = ema_tables(study.results, name), speaker_ledger(study, name)
    phones, quality, channels = (tables["phones"], tables["quality"], list(tables["sensor_means"].channel.unique()))
    dropped = tables["dropped_tokens"].reason.value_counts().rename("tokens").reset_index()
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
                f"{tables['midpoints'].utterance.nunique()} utterances, on the channels {' '.join(channels)}. "
                f"Utterances left out: {len(ledger.excluded)}; flagged but used: {flagged}. Further tokens dropped: "
                f"{dropped.tokens.sum()}."
            ),
            *_remarks(ledger),
            *([Paragraph(ipa)] if ipa else []),
            Paragraph(
                f"Roles are relative to the grand distribution. {_GRANDS[study.method(name)['grand']]} With their "
                f"tokens: {inventory}."
            ),
            *table(f"Utterances left out (ema/{name}/excluded.tsv)", _by_reason(tables["excluded"])),
            *table(f"Tokens dropped (ema/{name}/dropped_tokens.tsv)", dropped),
            Section(
                "Quality checks, outlying tokens and drift",
                [
                    *table(f"Findings (ema/{name}/quality.tsv); times in seconds", quality),
                    *table(
                        "The most outlying tokens; offset in mm from the phone's median", tables["outliers"].head(15)
                    ),
                    *pictures(study.results, f"ema/{name}", only=("drift",)),
                ],
                folded=True,
            ),
            *pictures(study.results, f"ema/{name}", only=("outlines", "distributions")),
        ],
    )


def corpus_data(study: Study, name: str) -> Section:
    tables, ledger = corpus_tables(study.results, name), corpus_ledger(study, name)
    trained = map(column_key, study.features[name])
    if idle := sorted(set(FeatureTable.read(study.corpora[name].feature_table).columns) - set(trained)):
        ledger.notes.append(f"Columns of the feature table that no continuum was trained on: {listing(idle)}.")
    sets = (
        tables["speakers"]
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
            *table(f"The split by speaker (continuum/{name}/speakers.tsv)", sets.reset_index()),
            Section(
                f"Utterances left out: {len(ledger.excluded)}",
                table(f"continuum/{name}/excluded.tsv", _by_reason(tables["excluded"])),
                folded=True,
            )
            if ledger.excluded
            else Paragraph("No utterance was left out."),
        ],
    )


def _remarks(ledger: Ledger) -> list[Block]:
    return [*(Paragraph(text, warning=True) for text in ledger.warnings), *map(Paragraph, ledger.notes)]


def _by_reason(excluded: pd.DataFrame) -> pd.DataFrame:
    grouped = excluded.groupby("reason", sort=False).utterance.agg(count="size", utterances=_some)
    return grouped.reset_index()[["utterances", "count", "reason"]]


def _some(names: pd.Series) -> str:
    return ", ".join(names.head(_NAMES_SHOWN)) + (", …" if len(names) > _NAMES_SHOWN else "")
