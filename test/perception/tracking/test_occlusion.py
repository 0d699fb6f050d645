from perception.rendered_table import (
    GREEN,
    YELLOW,
    RenderedTable,
    block,
)

from reflect_ros.model.settings import Settings

SCREEN = block("", YELLOW, (0.06, -0.3, 0), (0.3, 0.02, 0.55))


def test_a_fixture_behind_a_screen_is_not_seen():
    hob = {"center": (0.1, 0, 0.01), "size": (0.15, 0.15, 0.02)}
    settings = Settings(cell={"fixtures": {"hob": hob}})
    table = RenderedTable(settings, hob=block("", GREEN, (0.1, 0, 0), hob["size"]))
    assert table.run(0.2).find("hob").seen
    table.props["screen"] = SCREEN
    assert not table.run(0.2).find("hob").seen
