"""Make the README's two pictures, from the demo's generated class. Needs `chromium` on the PATH."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from . import demo

IMAGES = Path(__file__).parent.parent / "docs/images"
WIDTH = 920


def save(page: Page, name: str, top: float, bottom: float) -> None:
    shot = page.screenshot(full_page=True, clip={"x": 0, "y": top, "width": WIDTH, "height": bottom - top})
    IMAGES.mkdir(exist_ok=True)
    Image.open(io.BytesIO(shot)).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(
        IMAGES / name, optimize=True
    )


def edges(page: Page, selector: str) -> tuple[float, float]:
    box = page.locator(selector).bounding_box()
    assert box
    return box["y"], box["y"] + box["height"]


def main(folder: Path) -> None:
    demo.main(folder)
    sketched = [path for path in sorted((folder / "results/feedback").iterdir()) if b"<figure>" in path.read_bytes()]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        page.goto(min(sketched, key=lambda path: path.stat().st_size).as_uri())
        save(page, "feedback.png", 16, edges(page, "#conf_int")[1] + 4)
        page.goto((folder / "results/report.html").as_uri())
        save(page, "report.png", 16, edges(page, "#mistakes > .finding >> nth=2")[1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
