"""What the report says of the checks of a session."""

from collections.abc import Iterator

from artiscope.errors import counted, listing
from artiscope.page.blocks import Block, Paragraph, Section, pictures
from artiscope.page.part import Remark
from artiscope.support.results import Results

_TITLE = "Checks of the whole session"
FINDINGS_TITLE = "Checks of single recordings"
_ACTIONS = {"flag": "flagged but used", "cut": "used with a stretch cut out", "keep": "kept by the corrections"}


def session_checks(results: Results, checks: str, figures: str) -> Section:
    """Each check's verdict with its figure. `checks` and `figures` are the patterns of those results."""
    verdicts = results.table(checks)
    blocks: list[Block] = []
    for row in verdicts.itertuples():
        blocks.append(Paragraph(row.summary, f"{row.check.capitalize()}: {row.outcome}.", row.outcome == "confirmed"))
        blocks += pictures(results, figures, only=(f"check-{row.check}",))
    return Section(_TITLE, blocks, folded=bool((verdicts.outcome == "passed").all()))


def check_remarks(results: Results, checks: str, findings: str) -> Iterator[Remark]:
    """One for each check that was not made or was overruled, and for what was found in recordings that are used."""
    for row in results.table(checks).itertuples():
        if row.outcome == "confirmed":
            text = f"{row.summary} The config confirms that this is right (`confirmed: [{row.check}]`)."
            yield Remark(text, section=_TITLE)
        elif row.outcome == "not checked":
            yield Remark(row.summary, section=_TITLE)
    found = results.table(findings)
    in_use = found[~found.utterance.isin(found.utterance[found.action == "drop"])]
    for action, rows in in_use.groupby("action"):
        brief = f"{counted(rows.utterance.nunique(), 'recording')} {_ACTIONS[action]}"
        yield Remark(f"{brief}, for: {listing(rows.check.unique())}.", brief, FINDINGS_TITLE)
