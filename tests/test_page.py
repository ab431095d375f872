"""The page of readings, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from examples import state_machine
from tests.picture_helpers import AWKWARD, TERMS, WORDS, spelled

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]

# Takes a user's steps, and notes what the page shows at first and after each.
DRIVER = """<script>
const all = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
const look = () => ({
  heading: all("#rank, #score").join(" "), text: all("#text")[0], lit: all(".lit").join(""),
  target: all(".target").join(""), factors: all("#factors td"), labels: all(".node text"),
  differing: all(".differs").length, scripts: document.scripts.length,
});
const seen = [look()];
for (const step of STEPS) {
  if (typeof step === "number") {
    document.querySelectorAll(".node")[step].dispatchEvent(new MouseEvent("mousemove"));
  } else if (step[0] === "#") document.querySelector(step).click();
  else document.body.dispatchEvent(new KeyboardEvent("keydown", { key: step, bubbles: true }));
  seen.push(look());
}
document.body.dataset.seen = JSON.stringify(seen);
</script>"""


@pytest.fixture
def browse(tmp_path):
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")

    def run(page, *steps):
        path = tmp_path / "page.html"
        path.write_text(page + DRIVER.replace("STEPS", json.dumps(steps)), "utf-8")
        profile = f"--user-data-dir={tmp_path / 'profile'}"
        command = [CHROMIUM, *FLAGS, profile, "--dump-dom", path.as_uri()]
        dom = subprocess.run(command, capture_output=True, timeout=120, check=True).stdout.decode()
        return json.loads(html.unescape(re.search(r'data-seen="([^"]*)"', dom)[1]))

    return run


def test_keys_and_buttons_step_through_readings_and_nodes(browse):
    steps = "ArrowDown", "#next", 2, "ArrowRight", "ArrowLeft", "End", "#previous"
    seen = browse(TERMS.parse_all("1 - 2 - 3").to_html(), *steps)
    assert "".join(view["heading"][8] for view in seen) == "11222121"
    assert seen[0]["heading"] == "Reading 1 of 2 probability 0.02, confidence 80%"
    assert [view["lit"] for view in seen[:4]] == ["1 - 2 - 3", "1 - 2", "1 - 2 - 3", "2 - 3"]
    assert [view["factors"][0] for view in seen[2:4]] == ["0.1", "0.4"]
    assert [view["differing"] for view in seen[1:3]] == [0, 2]


def test_a_reference_underlines_its_target(browse):
    forest = state_machine.parser.parse_all("start a\nstate a { go -> b }\nstate b { }")
    view = browse(forest.to_html(), 2)[1]
    assert (view["lit"], view["target"]) == ("go -> b", "state b { }")


def test_awkward_text_stays_text(browse):
    text = " ".join([*AWKWARD, "last"])
    view = browse(WORDS.parse_all(text).to_html(), len(AWKWARD) + 1)[1]
    assert (view["text"], view["lit"], view["scripts"]) == (spelled(text), "last", 3)
    assert set(map(spelled, AWKWARD)) <= set(view["labels"])


def test_the_page_has_the_top_readings_and_loads_nothing():
    forest = TERMS.parse_all("1-2-3-4")
    page = forest.to_html(top=3)
    assert page.count('"confidence":') == 3
    assert not re.search(r"https?:|\bsrc=|\bhref=|@import", page)
    with pytest.raises(ValueError, match="1 or more"):
        forest.to_html(top=0)
