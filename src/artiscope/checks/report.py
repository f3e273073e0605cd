"""What the report says of the checks of a session."""

from collections.abc import Iterator

from artiscope.page.blocks import Block, Paragraph, Section, pictures
from artiscope.support.results import Results


def session_checks(results: Results, checks: str, figures: str) -> Section:
    """Each check's verdict with its figure. `checks` and `figures` are the patterns of those results."""
    verdicts = results.table(checks)
    blocks: list[Block] = []
    for row in verdicts.itertuples():
        blocks.append(Paragraph(row.summary, f"{row.check.capitalize()}: {row.outcome}.", row.outcome == "confirmed"))
        blocks += pictures(results, figures, only=(f"check-{row.check}",))
    return Section("Checks of the whole session", blocks, folded=bool((verdicts.outcome == "passed").all()))


def check_warnings(results: Results, checks: str) -> Iterator[str]:
    """One for each check that was not made, or whose stop the config has overruled."""
    for row in results.table(checks).itertuples():
        if row.outcome == "confirmed":
            yield f"{row.summary} The config confirms that this is right (`confirmed: [{row.check}]`)."
        elif row.outcome == "not checked":
            yield row.summary
