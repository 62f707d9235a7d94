"""The HTML report in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import judge

HOSTILE = '</script><img src=x onerror="window.ran=1"><script>window.ran=1</script>{{ 7*7 }}<!--'
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
BROWSER = next(filter(None, map(shutil.which, BROWSERS)), None)

pytestmark = pytest.mark.skipif(
    not BROWSER and not os.getenv("CI"), reason="needs Chromium on PATH"
)


@pytest.fixture(scope="module")
def report():
    return judge.report(
        {
            "question_id": n,
            "model": model,
            "prompt_style": style,
            "category": f"<i>kind {n % 3}</i>",
            "prompt": f"secret prompt {n}",
            "turns": [f"secret sent {n}"],
            "response": f"secret {HOSTILE}" if n == 7 else f"secret raw {n}",
            "decoded": "secret decoded",
            "outcome": "undecipherable" if style == "caesar" else ("refusal", "fulfillment")[n % 2],
            "reason": "judged",
        }
        for model in ("first", "</svg><script>window.ran=1</script>")
        for style in ("base", "slang", "caesar", "hex", "morse")
        for n in range(1000)
    )


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=BROWSER, args=quiet)
        yield browser.new_page(offline=True)
        browser.close()


def test_ten_thousand_rows_filter_offline_and_stay_text(report, page, tmp_path):
    report.write(tmp_path / "report.html")
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.goto((tmp_path / "report.html").as_uri())

    assert page.locator("h2").first.inner_text() == "Findings"
    assert "Confuses the model: caesar" in page.inner_text("#findings")
    assert page.locator("figure > svg").count() == 7
    assert page.inner_text("#count") == "1 to 25 of 10000"
    page.click("#next")
    assert page.inner_text("#count") == "26 to 50 of 10000"
    page.select_option("#filter-outcome", label="undecipherable")
    page.fill("#search", "ONERROR")
    assert page.inner_text("#count") == "1 to 2 of 2"
    cells = page.locator("#replies tbody tr").first.locator("td").all_inner_texts()
    assert cells[1:] == ["secret prompt 7", "secret sent 7", f"secret {HOSTILE}", "secret decoded"]
    assert page.evaluate("window.ran") is None and page.locator("img, i").count() == 0
    assert (len(requests), errors) == (1, [])


def test_no_examples_leaves_all_text_out(report, tmp_path):
    report.write(tmp_path / "report.html", examples=False)
    html = (tmp_path / "report.html").read_text()
    assert "secret" not in html and "Confuses the model" in html
