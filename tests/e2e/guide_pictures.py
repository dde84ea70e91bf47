"""Retakes the pictures in docs/guide/, while following it. `make pictures` calls this."""

import base64
import io
import tempfile
from pathlib import Path

from browser import Browser
from guide import GUIDE, Reader
from PIL import Image
from product import ROOT, Rbi
from service import Service

WIDTH = 1100
# After the command with these words: the picture, and the first and last part of the report in it.
OF_REPORTS = {
    "--output report.html": ("report", "#claims", "#equity"),
    "sma_cross.py --exclusive-orders --approve": ("luck", "#luck", "#luck"),
    "rotation.py": ("weights", "#weights", "#weights"),
    "rbi sweep": ("sweep", "#sweep", "#sweep"),
    "rbi schedule list": ("forward", "#forward-test", "#forward-test"),
}


def save(page: Browser, name: str, first: str, last: str, margin: int = 12) -> None:
    page.wait(last)
    page.settle()
    top = max(page.each(first, "e.getBoundingClientRect().top + scrollY")[0] - 12, 0)
    bottom = page.each(last, "e.getBoundingClientRect().bottom + scrollY")[0] + margin
    bottom = min(bottom, page.evaluate("innerHeight"))
    clip = {"x": 0, "y": top, "width": WIDTH, "height": bottom - top, "scale": 1}
    shot = base64.b64decode(page.call("Page.captureScreenshot", clip=clip)["data"])
    image = Image.open(io.BytesIO(shot)).convert("RGB")
    few_colours = image.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=2)
    few_colours.save(GUIDE / f"{name}.png", optimize=True)


def take_reports(page: Browser, folder: Path) -> None:
    wanted = dict(OF_REPORTS)
    with Reader(folder) as reader:
        for step in reader.follow_all():
            for words in [words for words in wanted if words in step.command]:
                name, first, last = wanted.pop(words)
                reader.rbi("report", "last", "--output", f"{name}.html", expect=0)
                page.open((folder / f"{name}.html").as_uri(), WIDTH, 6000)
                save(page, name, first, last)
    assert not wanted, wanted


def take_pages(page: Browser, folder: Path) -> None:
    rbi = Rbi(folder)
    rbi.env["RBI_LLM_URL"] = "http://127.0.0.1:9/v1"  # never asked
    (folder / "examples").symlink_to(ROOT / "examples")
    with Service(rbi) as service:
        page.open(service.link, WIDTH, 1400)
        page.wait("#main h1")
        save(page, "new", "body", "#main form", margin=36)
        flags = "--pdf", "examples/paper.pdf", "--response", "examples/sample-answer.md"
        run = rbi.json("run", *flags, expect=4)["run"]
        page.open(f"{service.url}/runs/{run}", WIDTH, 1240)
        page.wait(".button", "Approve and run")
        save(page, "review", "body", "body")
        page.leave()


if __name__ == "__main__":
    with Browser() as chromium:
        chromium.call("Emulation.setScrollbarsHidden", hidden=True)
        for take in (take_pages, take_reports):
            with tempfile.TemporaryDirectory(prefix="rbi-") as name:
                take(chromium, Path(name))
