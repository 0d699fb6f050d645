"""Runs the demo, and makes demo.webp and report.png from what it publishes and stores."""

import os
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright
from sensor_msgs.msg import Image as ImageMessage

from reflect_ros.cli.demo_narrator import Narrator
from reflect_ros.launching.graph import describe
from reflect_ros.launching.supervisor import Supervisor
from reflect_ros.messages.bridge import image_to_array
from reflect_ros.messages.channels import TASK
from reflect_ros.messages.values import seconds
from reflect_ros.model.diagnosis import Correction
from reflect_ros.model.task import Mark
from reflect_ros.nodes.support import BackgroundNode

HERE = Path(__file__).parent
SIZE, QUALITY = (560, 524), 35
# Milliseconds for a camera frame, which is twice real speed, and for a diagnosis.
FRAME, PAUSE = 100, 4000
OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Filmer(Narrator):
    """Films while the robot works, and holds the frame at each diagnosis."""

    def __init__(self, background: BackgroundNode) -> None:
        super().__init__(background)
        self.film: dict[float, tuple[Image.Image, int]] = {}
        self._marks = background.collect(TASK)
        background.node.create_subscription(ImageMessage, "annotated_image", self._on_image, 5)

    def hold(self) -> None:
        time.sleep(2)
        self._keep(self._image, PAUSE)

    def _approve(self, plan: Correction) -> bool | None:
        self.hold()
        return super()._approve(plan)

    def _on_image(self, message: ImageMessage) -> None:
        self._image = message
        is_working = self._marks and self._marks[-1].mark is not Mark.TASK_END
        if is_working and seconds(message.header.stamp) not in self.film:
            self._keep(message, FRAME)

    def _keep(self, message: ImageMessage, duration: int) -> None:
        image = Image.fromarray(image_to_array(message)).resize(SIZE, Image.Resampling.LANCZOS)
        self.film[seconds(message.header.stamp)] = image, duration


def film_demo(folder: Path) -> list[tuple[Image.Image, int]]:
    os.environ.update(
        XDG_DATA_HOME=str(folder), ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_DOMAIN_ID="101"
    )
    with BackgroundNode("film") as background, (folder / "nodes.log").open("w") as log:
        filmer = Filmer(background)
        with Supervisor(describe("sim", {}), log) as supervisor:
            if not filmer.follow(supervisor):
                raise SystemExit("The demo did not reach its goal.")
            filmer.hold()
    return list(filmer.film.values())


def save_film(film: list[tuple[Image.Image, int]]) -> None:
    (first, *rest), durations = zip(*film, strict=True)
    options = {"duration": durations, "quality": QUALITY, "kmax": 0, "method": 4}
    first.save(HERE / "demo.webp", append_images=rest, **options)


def photograph(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1200, "height": 870})
        page.goto(report.as_uri())
        page.screenshot(path=HERE / "report.png")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        save_film(film_demo(Path(scratch)))
        photograph(min(Path(scratch).rglob("report.html"), key=lambda path: len(path.parts)))
