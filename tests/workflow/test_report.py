"""The page, the figures' settings and the terminal, on five speakers with awkward labels."""

import re
from itertools import product
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np
import pytest
from browser import links_to_nowhere, open_report, opened
from running import snakemake, write_config
from stages import run_speaker
from writers import write_speaker

from artiscope.studies.time_course.tracing import activations
from artiscope.tables import read_table

AWKWARD = {"p": "</script><b>", "k": "'$x$&", "t": "NA"}
# The config has only the middle one.
THRESHOLDS = [0.1, 1.7, 5.0]
GOALS = ["all", *(f"results/roles/s1/{size}d/dfs-{threshold}.tsv" for size in (1, 2) for threshold in THRESHOLDS)]
FIRST = {"example_phones": ["NA", "typo"], "label_offset": 0.01}
CONFIG = {
    "every_speaker": {"source": "takes", "phone_map": AWKWARD},
    "speakers": [
        {"name": "s1", "drift_correction": False, "grand": "balanced", "files": {"exclude": ["take7"]}, **FIRST},
        {"name": "s2", "corrections": "corrections.csv"},
        *({"name": f"s{number}"} for number in range(3, 6)),
    ],
    "roles": {"resamples": 10, "folds": 2, "max_level": 0},
    "gestures": {"articulators": {AWKWARD["k"]: "TD"}},
    "comparisons": [{"name": "words", "by": "word", "where": {"phone": {"not": AWKWARD["k"]}}, "shuffles": 200}],
    "figures": {"formats": ["svg", "png"], "width_mm": 127, "font_size": 7, "phones": ["NA", "'$x$&", "typo"]},
}
SHOWN = """chart => [...chart.querySelectorAll("tbody tr")].map(row =>
    [row.dataset.phone, [...row.querySelectorAll("td[data-role]")].map(cell => [cell.dataset.role, cell.title])])"""

AT_ITS_PLACE = """place => {
    const target = document.getElementById(place);
    const top = target.getBoundingClientRect().top;
    return target.checkVisibility() && target.open !== false && top > -2 && top < innerHeight;
}"""
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_speaker(folder / "takes", count=30)
    (folder / "corrections.csv").write_text("Reason;Action;Utterance\nIt is sound;keep;take1\n")
    write_config(folder, CONFIG)
    (folder / "printed.txt").write_text(snakemake(folder, *GOALS))
    return folder


def table(study, name):
    return read_table(study / "results" / name, text=["level"])


def assert_shows(chart, study, threshold, dimension=1):
    roles = table(study, f"roles/s1/{dimension}d/dfs-{threshold}.tsv")
    shown = dict(chart.evaluate(SHOWN))
    assert set(AWKWARD.values()) < shown.keys() == set(roles.phone)
    for phone, own in roles.groupby("phone"):
        assert [role for role, _ in shown[phone]] == list(own.role)
        divergences = [float(re.search(r"divergence ([\d.]+\d)", title)[1]) for _, title in shown[phone]]
        assert divergences == pytest.approx(list(own.divergence), abs=0.011)

    sentences = chart.locator(".sentences li").all_inner_texts()
    free = [text.partition("].")[0].partition("[")[2] for text in sentences if text.startswith("No articulator")]
    assert set(" ".join(free).split()) == set(roles.phone) - set(roles.phone[roles.role == "critical"])
    said = " ".join(text for text in sentences if not text.startswith("No articulator"))
    named = {name.removesuffix("*") for group in re.findall(r"\[(.*?)\]", said) for name in group.split()}
    assert named == set(roles.phone[roles.role == "critical"])
    return roles


def choose(page, threshold, dimension=1):
    controls = page.locator(".controls").first
    stops = controls.evaluate("controls => JSON.parse(controls.dataset.controls).stops")
    controls.get_by_role("slider", name="Threshold").fill(str(stops.index(threshold)))
    controls.get_by_role("button", name=f"{dimension}D").click()
    assert float(controls.locator("output").inner_text()) == threshold


def rows_in(holder):
    return [row.split("\t") for row in holder.locator("tr").all_inner_texts()[1:]]


def address(phone):
    return f"#phone/s1/{quote(phone, safe='')}"


def test_one_threshold_and_dimension_drive_the_chart_the_sentences_and_the_view(study):
    phone = AWKWARD["p"]
    with opened(study / "results/reports/s1.html", address(phone)) as page:
        seen = set()
        for dimension, threshold in product((1, 2), THRESHOLDS):
            choose(page, threshold, dimension)
            roles = assert_shows(page.locator(".chart:visible"), study, threshold, dimension)
            seen.add(tuple(roles.role))
            own = roles[roles.phone == phone].set_index("articulator")
            view = page.locator(".phone:visible")
            rows = rows_in(view.locator(".roles:visible"))
            assert {row[0]: row[2] for row in rows} == own.role.to_dict()
            assert {row[0]: float(row[3]) for row in rows} == pytest.approx(own.divergence.to_dict(), abs=0.006)
            summary = view.locator(".critical:visible").inner_text()
            assert summary.startswith(f"Critical in {dimension}D at threshold {threshold:g}:")
            assert set(re.findall(r"\((\w+)", summary)) == set(own.index[own.role == "critical"])
            course = table(study, f"roles/s1/{dimension}d/time_course.tsv").query("phone == @phone")
            spans = activations(course, threshold).itertuples()
            said = re.findall(r"from (\S+) to (\S+) ms", view.locator(".when:visible").inner_text())
            assert sorted(said) == sorted((f"{1000 * row.start:+z.0f}", f"{1000 * row.end:+z.0f}") for row in spans)
            figures = page.locator("a:visible", has_text="/roles.png").all_inner_texts()
            assert figures == [f"figures/roles/s1/{dimension}d/1.7/roles.png"] * (threshold == 1.7)
        assert len(seen) > 3


def test_a_views_numbers_are_the_tables(study):
    phone = AWKWARD["k"]
    with opened(study / "results/reports/s1.html", address(phone)) as page:
        view = page.locator(".phone:visible")
        text = view.inner_text()
        assert view.locator("h4").inner_text().startswith(f"[{phone}] of s1")
        assert view.locator("svg").count() == 4
        [active] = (
            table(study, "roles/s1/1d/activations-1.7.tsv")
            .query("phone == @phone and articulator == 'TDy'")
            .itertuples()
        )
        assert f"the tongue dorsum (TDy) from {1000 * active.start:+.0f} to {1000 * active.end:+.0f} ms" in text
        [place] = table(study, "phones/s1/positions.tsv").query("phone == @phone and channel == 'TDy'").itertuples()
        assert f"The phone has mean {place.mean:.1f}, standard deviation {place.sd:.1f}" in text
        assert f"grey: mean {place.grand_mean:.1f}, standard deviation {place.grand_sd:.1f}" in text
        [median] = table(study, "gestures/s1/medians.tsv").query("phone == @phone").itertuples()
        assert f"closes in {1000 * median.closing_duration:.0f} ms" in text
        assert f"It moves {median.displacement:.1f} mm, at up to {median.peak_velocity:.0f} mm/s" in text
        assert "Comparison words: This phone was not tested." in text
    tested = table(study, "comparisons/words/differences.tsv").query("phone == 'e' and speaker in ['', 's1']")
    with opened(study / "results/reports/s1.html", address("e")) as page:
        text = page.locator(".phone:visible").inner_text()
        assert f"Comparison words: {tested.significant.sum()} of {tested.p_corrected.count()} differences" in text


def test_pointing_at_a_token_gives_a_correction_that_removes_it(study, tmp_path):
    phone = AWKWARD["t"]
    with opened(study / "results/reports/s1.html", address(phone)) as page:
        view = page.locator(".phone:visible")
        view.get_by_label("Colour by").select_option("word")
        assert set(view.locator(".legend span").all_inner_texts()) == {"━ say", "━ target"}
        token = view.locator(".token").nth(3)
        token.focus()
        lines = view.locator(".pointed-token code").text_content()
        word = re.search("in “(.*)”", view.locator(".pointed-token").inner_text())[1]
        heights = [float(y) for y in re.findall(r",([\d.]+)", token.locator(".line").get_attribute("d"))]
    (corrections := tmp_path / "corrections.tsv").write_text(lines)
    settings = {"phone_map": AWKWARD, "label_offset": 0.01, "drift_correction": False}
    before, after = (
        run_speaker(study / "takes", **settings, **more) for more in ({}, {"corrections": str(corrections)})
    )
    keys = ["utterance", "start"]
    tokens = before.tokens
    lost = tokens[~tokens.set_index(keys).index.isin(after.tokens.set_index(keys).index)]
    assert (list(lost.phone), list(lost.word)) == ([phone], [word])
    # The line is that token's own movement. On the screen, y grows downwards.
    moved = [before.signals.at(lost, 0.5, lag)[0, 5] for lag in np.linspace(-0.2, 0.2, 41)]
    assert np.corrcoef(heights, moved)[0, 1] < -0.999


def test_every_outlier_can_be_pointed_at_and_a_token_gives_its_landmarks(study):
    outliers = table(study, "ema/s1/outliers.tsv")
    gestures = table(study, "gestures/s1/gestures.tsv").query("phone == @AWKWARD['k']")
    with opened(study / "results/reports/s1.html") as page:
        for phone, own in outliers.groupby("phone"):
            page.goto(page.url.partition("#")[0] + address(phone))
            dashed = page.locator(f"[id='{address(phone)[1:]}'] .token:has(.outlier)")
            dashed.first.wait_for(state="attached")
            said = dashed.evaluate_all("tokens => tokens.map(token => token.ariaLabel)")
            assert sorted(re.search(r"Recording (\S+),", text)[1] for text in said) == sorted(own.utterance)
    with opened(study / "results/reports/s1.html", address(AWKWARD["k"])) as page:
        for token in page.locator(".phone:visible .token").all():
            token.focus()
            text = page.inner_text(".pointed-token:visible")
            utterance, start = re.search(r"Recording (\S+), (\S+) to", text).groups()
            [row] = gestures[
                (gestures.utterance == utterance) & np.isclose(gestures.start, float(start) + 0.01, atol=1e-3)
            ].itertuples()
            if row.closing_reason:
                assert "Its closing is not measured" in text
            else:
                assert int(re.search(r"onset (-?\d+)", text)[1]) == pytest.approx(
                    1000 * (row.onset - (row.start + row.end) / 2), abs=1
                )
        assert page.locator(".phone:visible .token:not(.pointed) circle:visible").count() == 0


def test_the_keyboard_reaches_a_phone_and_back_restores_the_page(study):
    with opened(study / "results/reports/s1.html") as page:
        choose(page, 5.0)
        for key in ("Tab", "Tab", "ArrowDown", "ArrowRight"):
            page.keyboard.press(key)
        cell = page.locator(".chart:visible tbody tr").nth(1).locator("td[data-role]").nth(1)
        assert page.locator(".readout:visible").inner_text() == cell.get_attribute("title")
        assert cell.get_attribute("title").endswith(" mm.")
        page.keyboard.press("Enter")
        view = page.locator(".phone:visible")
        view.locator("svg").first.wait_for()
        assert view.get_by_label("Channel").input_value() == cell.get_attribute("data-articulator")
        assert view.evaluate("view => view === document.activeElement")
        choose(page, 0.1, 2)
        sent = page.url

        page.go_back()
        view.wait_for(state="detached")
        assert page.locator(".controls output").inner_text() == "5"
        assert_shows(page.locator(".chart:visible"), study, 5.0)
        page.goto("about:blank")
        page.goto(sent)
        assert view.locator(".critical:visible").inner_text().startswith("Critical in 2D at threshold 0.1")
        page.goto("about:blank")
        page.go_back()
        assert_shows(page.locator(".chart:visible"), study, 0.1, 2)


def test_the_chart_and_a_view_read_without_scripts(study):
    with opened(study / "results/reports/s1.html", scripts=False) as page:
        for dimension, chart in enumerate(page.locator(".chart:visible").all(), 1):
            roles = assert_shows(chart, study, 1.7, dimension)
        assert not page.locator(".controls:visible, .phone:visible").count()
        chart.get_by_role("link", name=AWKWARD["p"]).click()
        rows = rows_in(page.locator(".phone:visible .roles").last)
        assert {row[0]: row[2] for row in rows} == dict(
            roles.query("phone == @AWKWARD['p']")[["articulator", "role"]].values
        )


def test_at_a_phones_width_the_labels_stay_and_a_figure_can_be_enlarged(study):
    with opened(study / "results/reports/s1.html", address("a")) as page:
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        frame = page.locator(".chart:visible .scroll")
        assert frame.evaluate("frame => (frame.scrollLeft = 999, frame.scrollLeft)") > 50
        assert frame.locator("tbody th").first.bounding_box()["x"] >= 0
        image = page.locator("img:visible").first
        image.click()
        assert image.bounding_box() == {"x": 0, "y": 0, "width": 360, "height": 700}


@pytest.mark.parametrize("name", ["report.html", "reports/s1.html"])
def test_every_link_to_a_file_leads_to_it(study, name):
    with opened(study / "results" / name) as page:
        links = page.locator("a:not([href^='#'])").evaluate_all("links => links.map(link => link.pathname)")
    assert len(links) > 10
    assert not [link for link in links if not Path(unquote(link)).is_file()]


def test_an_example_phone_gets_its_figure(study):
    assert {path.name for path in (study / "results/figures/phones").rglob("*.svg")} == {"phone-1.svg"}
    assert "`example_phones` lists typo" in (study / "printed.txt").read_text()


def test_the_references_are_those_of_this_study(study):
    text = open_report(study / "results/report.html")
    cited = re.findall(r"^(\w+), .*? \(\d{4}\)\.", text[text.index("\nReferences\n") :], re.MULTILINE)
    assert cited == ["Browman", "Jackson", "Mölder", "Nichols"]


def test_a_large_study_leads_with_the_group_and_names_each_speakers_settings(study):
    with opened(study / "results/report.html") as page:
        assert page.locator("h2").all_inner_texts()[:3] == ["Findings", "What needs attention", "All speakers"]
        links = page.locator("a.page").evaluate_all("links => links.map(link => link.getAttribute('href'))")
        text = page.inner_text("body")
    assert [(study / "results" / link).is_file() for link in links] == [True] * 5
    own, others = (re.search(f"For {who}, .*", text)[0] for who in ("s1", "s2, s3, s4 and s5"))
    for setting in ("rift was not corrected", "same weight for each phone", "match take7 were left out"):
        assert setting in own
        assert setting not in others
    assert "drift and steps over the order of recording" in others


def test_routine_notes_are_folded_away_and_lead_to_the_details(study):
    assert "order of recording" not in (study / "printed.txt").read_text()
    record = "section:has(#What-needs-attention) details"
    with opened(study / "results/report.html") as page:
        assert re.search("s1: .*drift not corrected; order of.* 1 recording left out", page.inner_text(record))
        assert page.locator(f"{record} a[href^='reports/s1.html#']").count() >= 1
    with opened(study / "results/reports/s1.html") as page:
        assert "1 recording was left out by name" in page.inner_text(record)
        assert page.locator(f"{record} li a[href^='#']").count() >= 3
        assert not links_to_nowhere(page)


def test_a_tokens_row_can_be_added_to_a_corrections_file_with_other_columns(study):
    corrections = study / "corrections.csv"
    with opened(study / "results/reports/s2.html", "#phone/s2/a") as page:
        page.locator(".phone:visible .token").first.focus()
        assert "add this row to corrections.csv" in page.inner_text(".pointed-token")
        row = page.text_content(".pointed-token code")
    (longer := study / "longer.csv").write_text(f"{corrections.read_text()}{row}\n")
    before, after = (run_speaker(study / "takes", corrections=str(each)).tokens for each in (corrections, longer))
    assert len(before) - len(after) == (before.phone == "a").sum() - (after.phone == "a").sum() == 1


def test_every_sections_address_survives_a_reload_back_and_a_new_tab(study):
    with opened(study / "results/reports/s1.html") as page:
        choose(page, 5.0)
        places = page.locator("a.here:visible").evaluate_all("links => links.map(link => link.hash)")
        assert len(places) > 10
        for place in places:
            page.locator(f"a.here[href='{place}']").dispatch_event("click")
            for come_back in (page.reload, lambda: (page.click("a.up"), page.go_back()), lambda: reopen(page)):
                come_back()
                page.wait_for_function(AT_ITS_PLACE, arg=unquote(place[1:]), timeout=5000)
                assert page.locator(".controls output").first.inner_text() == "5"


def reopen(page):
    address = page.url
    page.goto("about:blank")
    page.goto(address)
