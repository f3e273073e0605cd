"""The page, the figures' settings and the terminal, on five speakers with awkward labels."""

import re

import pytest
from browser import opened
from chains import snakemake, write_config
from PIL import Image
from writers import write_speaker

from artiscope.page.part import Remark
from artiscope.report.attention import Subject, attention_section
from artiscope.tables import read_table

AWKWARD = {"p": "</script><b>", "k": "'$x$&", "t": "NA"}
# The config has only the middle one.
THRESHOLDS = [0.1, 1.7, 5.0]
GOALS = ["all", *(f"results/roles/s1/1d/dfs-{threshold}.tsv" for threshold in THRESHOLDS)]
CONFIG = {
    "every_speaker": {"source": "takes", "phone_map": AWKWARD},
    "speakers": [
        {"name": "s1", "drift_correction": False, "grand": "balanced", "files": {"exclude": ["take7"]}},
        *({"name": f"s{number}"} for number in range(2, 6)),
    ],
    "roles": {"dimensions": [1], "resamples": 10, "folds": 2, "max_level": 0},
    "figures": {"formats": ["svg", "png"], "width_mm": 127, "font_size": 7, "phones": ["NA", "'$x$&", "typo"]},
}
SHOWN = """chart => [...chart.querySelectorAll("tbody tr")].map(row =>
    [row.dataset.phone, [...row.querySelectorAll("td[data-role]")].map(cell => [cell.dataset.role, cell.title])])"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_speaker(folder / "takes", count=30)
    write_config(folder, CONFIG)
    (folder / "printed.txt").write_text(snakemake(folder, *GOALS))
    return folder


def assert_shows(chart, study, threshold):
    roles = read_table(study / f"results/roles/s1/1d/dfs-{threshold}.tsv")
    shown = dict(chart.evaluate(SHOWN))
    assert set(AWKWARD.values()) < shown.keys() == set(roles.phone)
    for phone, own in roles.groupby("phone"):
        assert [role for role, _ in shown[phone]] == list(own.role)
        divergences = [float(re.search(r"divergence ([\d.]+\d)", title)[1]) for _, title in shown[phone]]
        assert divergences == pytest.approx(list(own.divergence), abs=0.011)
    return list(roles.role)


def test_the_slider_gives_the_role_tables(study):
    with opened(study / "results/reports/s1.html") as page:
        chart = page.locator(".chart").first
        stops = chart.evaluate("chart => JSON.parse(chart.dataset.chart).stops")
        seen = set()
        for threshold in THRESHOLDS:
            chart.locator("input").fill(str(stops.index(threshold)))
            assert float(chart.locator("output").inner_text()) == threshold
            seen.add(tuple(assert_shows(chart, study, threshold)))
        assert len(seen) > 1
        cell = chart.locator("td[data-role]").first
        cell.click()
        assert chart.locator(".readout").inner_text() == cell.get_attribute("title")


def test_the_chart_is_whole_without_scripts(study):
    with opened(study / "results/reports/s1.html", scripts=False) as page:
        chart = page.locator(".chart").first
        assert_shows(chart, study, 1.7)
        assert not chart.locator("input").is_visible()


def test_a_large_study_leads_with_the_group_and_names_each_speakers_settings(study):
    with opened(study / "results/report.html", fewest_images=1) as page:
        assert page.locator("h2").all_inner_texts()[:3] == ["What needs attention", "All speakers", "Each speaker"]
        links = page.locator("a.page").evaluate_all("links => links.map(link => link.getAttribute('href'))")
        text = page.inner_text("body")
    assert [(study / "results" / link).is_file() for link in links] == [True] * 5
    own, others = (re.search(f"For {who}: .*", text)[0] for who in ("s1", "s2, s3, s4, s5"))
    for setting in ("Drift was not corrected", "same weight for each phone", "match take7 were left out"):
        assert setting in own
        assert setting not in others
    assert "drift and steps over the order of recording" in others


def test_the_opening_counts_what_was_done_and_leads_to_the_details(study):
    printed = (study / "printed.txt").read_text()
    brief = re.search("Note: s1: (.*)", printed)[1]
    assert re.search("drift not corrected; order of recording assumed; 1 recording left out", brief)
    with opened(study / "results/report.html", fewest_images=1) as page:
        assert f"s1: {brief}" in page.inner_text("#section-1")
        assert page.locator("#section-1 a[href^='reports/s1.html#']").count() >= 1
    with opened(study / "results/reports/s1.html") as page:
        assert "1 recording was left out (1 by name)" in page.inner_text("#section-1")
        links = page.locator("#section-1 a")
        assert links.count() >= 3
        for link in links.all():
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = false)")
            link.click()
            assert page.locator(":target").count() == 1
            assert page.evaluate("document.querySelector(':target').checkVisibility()")


def test_the_opening_says_nothing_only_without_any_remark():
    subject = Subject("anna", "Speaker anna", [])
    assert "Nothing" in str(attention_section([subject]))
    assert "Nothing" not in str(attention_section([subject._replace(remarks=[Remark("It was assumed.", "assumed")])]))


def test_figures_follow_the_config(study):
    figures = study / "results/figures"
    assert not list(figures.rglob("*.pdf"))
    chart = figures / "roles/s1/1d/1.7/roles"
    with Image.open(chart.with_suffix(".png")) as image:
        assert image.width == pytest.approx(1500, abs=1)
        assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
        assert image.height < 600
    assert 'width="360pt"' in chart.with_suffix(".svg").read_text()


def test_the_terminal_has_progress_then_warnings_then_the_report(study):
    lines = (study / "printed.txt").read_text().splitlines()
    assert len(lines) <= 25
    assert lines[-1] == "Report: results/report.html"
    done = next(number for number, line in enumerate(lines) if "(100%)" in line)
    assert any("typo, which no speaker has" in line for line in lines[done:])
    log = lines[-2].removeprefix("Full log: ")
    assert "rule search_greedily" in (study / log).read_text()


def test_a_dry_run_has_snakemakes_own_output(study):
    assert "rule write_report" in snakemake(study, "--dry-run", "--forcerun", "write_report")


@pytest.mark.parametrize(
    ("change", "cause"), [({"sorce": "takes"}, "Did you mean 'source'"), ({"metadata": "wrong.csv"}, "'take1'")]
)
def test_a_mistake_shows_its_message_alone(tmp_path, change, cause):
    write_speaker(tmp_path / "takes")
    (tmp_path / "wrong.csv").write_text("utterance,style\ntak1,slow\n")
    write_config(tmp_path, {"speakers": [{"name": "one", "source": "takes", **change}]})
    printed = snakemake(tmp_path, "results/summary/tokens.tsv", succeeds=False)
    assert cause in printed
    assert not re.search("Traceback|Exception|Error in rule|Exiting because", printed)
    assert len(printed.splitlines()) <= 15
