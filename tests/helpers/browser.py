import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


def open_report(path):
    """The page's text, after the checks of `opened`."""
    with opened(path) as page:
        return page.inner_text("body")


@contextmanager
def opened(path, place="", *, scripts=True):
    """The page with every section open, checked for broken images, console errors, requests and overflow."""
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        pytest.skip("no Chromium on the PATH")
    with sync_playwright() as playwright:
        page, problems, address = (
            playwright.chromium.launch(executable_path=chromium).new_page(java_script_enabled=scripts),
            [],
            path.resolve().as_uri(),
        )
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith((address, "data:")) or problems.append(r.url))
        page.goto(address + place)
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert min(widths) > 300
        assert page.evaluate("document.scripts.length") == 1
        assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
        yield page
        assert not problems


def links_to_nowhere(page):
    """Those within the page."""
    return page.evaluate(
        """[...document.querySelectorAll("a[href^='#']")].map(link => link.getAttribute("href").slice(1))
        .filter(place => !document.getElementById(place) && !document.getElementById(decodeURIComponent(place)))"""
    )


def methods_of(text):
    """That section's paragraphs, from a report's text."""
    return text.rpartition("\nMethods\n")[2].partition("\nReferences")[0]
