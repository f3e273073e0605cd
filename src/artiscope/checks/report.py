"""What the report says of the checks of a session."""

from collections.abc import Iterator

import pandas as pd

from artiscope.checks.findings import evidence, meaning
from artiscope.english import counted, joined
from artiscope.page.blocks import Block, Paragraph, Section, picture_files, pictures, table
from artiscope.page.part import Remark
from artiscope.support.results import Results

_TITLE = "Checks of the whole session"
FINDINGS_TITLE = "Checks of single recordings"
_ACTIONS = {"flag": "flagged but used", "cut": "used with a stretch cut out", "keep": "kept by the corrections"}
_MOST_CAUSES = 4
_CHECKED = {
    "axes": "the axes and the order of the measured points",
    "placement": "jumps in the points' places",
    "sensors": "points that do not follow the speech",
    "pauses": "pauses that are labelled as phones",
    "timing": "the timing of the labels",
}


def findings_in_words(results: Results, findings: str) -> list[Block]:
    """The table of findings in single recordings, whose pattern is given."""
    rows = [
        (
            row.utterance,
            "" if pd.isna(row.start) else f"{row.start:.2f} to {row.end:.2f}",
            f"{meaning(row)} ({evidence(row)})",
            _ACTIONS.get(row.action, "left out"),
        )
        for row in results.table(findings).itertuples()
    ]
    content = pd.DataFrame(rows, columns=["recording", "seconds", "finding", "outcome"])
    return table(f"Findings ({results.name(findings)})", content)


def session_checks(results: Results, checks: str, figures: str) -> Section:
    """Each check's verdict with its figure. `checks` and `figures` are the patterns of those results."""
    verdicts = results.table(checks)
    blocks: list[Block] = []
    for row in verdicts.itertuples():
        blocks.append(Paragraph(row.summary, f"{row.check.capitalize()}: {row.outcome}.", row.outcome == "confirmed"))
        shown = picture_files if row.outcome == "passed" else pictures
        blocks += shown(results, figures, only=(f"check-{row.check}",))
    return Section(_TITLE, blocks, folded=bool((verdicts.outcome == "passed").all()))


def check_remarks(results: Results, checks: str, findings: str) -> Iterator[Remark]:
    """One for each check that was not made or was overruled, and for what was found in recordings that are used."""
    for row in results.table(checks).itertuples():
        if row.outcome == "confirmed":
            text = f"{row.summary} The config confirms that this is right (`confirmed: [{row.check}]`)."
            yield Remark(text, section=_TITLE)
        elif row.outcome == "not checked":
            yield Remark(row.summary, f"{row.check} not checked", _TITLE)
    found = results.table(findings)
    in_use = found[~found.utterance.isin(found.utterance[found.action == "drop"])]
    for action, rows in in_use.groupby("action"):
        brief = f"{counted(rows.utterance.nunique(), 'recording')} {_ACTIONS[action]}"
        causes = list(dict.fromkeys(map(meaning, rows.itertuples())))
        more = ", among other causes" if len(causes) > _MOST_CAUSES else ""
        yield Remark(f"{brief}: {'; or '.join(causes[:_MOST_CAUSES])}{more}.", brief, FINDINGS_TITLE)


def check_sentences(results: Results, checks: str) -> list[str]:
    """For the Methods: the checks of the session that could be made."""
    verdicts = results.table(checks)
    made = [_CHECKED[check] for check in verdicts.check[verdicts.outcome != "not checked"]]
    return [f"The recordings were checked automatically for {joined(made)}."] if made else []
