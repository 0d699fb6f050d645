"""The skills, on the simulated arm, with true poses in place of perceived ones."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from reflect_ros.model.diagnosis import SkillCall
from reflect_ros.model.scene import SceneGraph
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.robot.skills.placement import Extent, free_spot, grasp_pose
from reflect_ros.robot.skills.primitives import BASE_KEEP_OUT, Skills
from reflect_ros.sim import truth
from reflect_ros.sim.cell import PROTECTIVE_STOP, Cell
from reflect_ros.sim.cell_settings import cell_settings
from reflect_ros.sim.physics.kitchen import BEFORE_DRAWER, TABLE, Setup
from reflect_ros.sim.physics.props import PROPS
from reflect_ros.sim.physics.world import HOME
from reflect_ros.sim.scenario import read_step


class Bench:
    def __init__(self, *on_table, cell=None, **placed):
        self.cell = Cell(Setup(dict.fromkeys(on_table, TABLE) | placed), (1, 2))
        self.skills = Skills(self.cell, cell or cell_settings())

    def do(self, *steps, **options):
        for step in steps:
            self.skills.run(read_step(step), truth.scene(self.cell.world), **options)

    def fault(self, step, **options):
        with pytest.raises(MotionError) as caught:
            self.do(step, **options)
        return caught.value.fault

    def holds(self, goal):
        return truth.goal_holds(self.cell.world, goal)

    def trace(self):
        path, step = [], self.cell.world.step
        self.cell.world.step = lambda tool: (path.append(tool[:3, 3]), step(tool))
        return path


@pytest.mark.parametrize("name", PROPS)
def test_every_object_goes_to_the_sink_and_back(name):
    bench = Bench(name)
    bench.do(f"pick up {name}", f"put {name} in sink")
    assert bench.holds(f"{name} is inside sink")
    bench.do(f"pick up {name}", f"put {name} on table")
    assert bench.holds(f"{name} is on top of table")


def test_handles_and_switches_work_both_ways():
    bench = Bench()
    bench.do("open drawer", "toggle on right burner")
    assert bench.holds("drawer is open and right burner is on and left burner is off")
    bench.do("close drawer", "toggle off right burner")
    assert bench.holds("drawer is closed and right burner is off")


def test_without_a_home_the_tool_crosses_at_clearance_and_round_the_base():
    bench = Bench(pot="sink", cell=cell_settings().model_copy(update={"home": None}))
    bench.do("pick up pot")
    path = bench.trace()
    bench.do("put pot on right burner")
    path = np.array(path)
    crossing = path[1:][np.abs(np.diff(path[:, :2], axis=0)).max(axis=1) > 1e-6]
    assert crossing[:, 2] == pytest.approx(HOME[2])
    assert np.hypot(*path[:, :2].T).min() >= BASE_KEEP_OUT
    assert bench.holds("pot is on top of right burner")


def test_a_load_that_cannot_be_lowered_is_not_let_go():
    bench = Bench("pot", can="left burner")
    bench.do("pick up pot")
    assert bench.fault("put pot on left burner") == Fault.FORCE_LIMIT
    assert bench.cell.world.held == "pot"
    assert bench.cell.pose()[2, 3] == pytest.approx(HOME[2])


def test_a_load_that_someone_else_picked_up_is_put_down_by_its_seen_box():
    bench = Bench("mug")
    bench.do("pick up mug")
    bench.skills = Skills(bench.cell, cell_settings())
    bench.do("put mug on left burner")
    assert bench.holds("mug is on top of left burner")


def test_a_drawer_that_meets_something_stops():
    bench = Bench(carton=BEFORE_DRAWER)
    assert bench.fault("open drawer") == Fault.FORCE_LIMIT
    assert bench.holds("drawer is closed")
    assert not bench.cell.holding()


def test_what_blocks_the_drawer_is_gripped_clear_of_its_handle():
    bench = Bench(carton=BEFORE_DRAWER)
    bench.fault("open drawer")
    bench.do("pick up carton", "put carton on table", "open drawer")
    assert bench.holds("drawer is open and carton is on top of table")


def test_beside_the_cabinet_the_fingers_close_along_it():
    bench = Bench("orange")
    bench.cell.world.data.joint("orange").qpos[:2] = -0.162, -0.23
    bench.cell.wait(0.1)
    bench.do("pick up orange")
    assert bench.cell.world.held == "orange"


@pytest.mark.parametrize("heading", [0.7, -0.4])
def test_a_long_object_that_lies_askew_is_gripped_across_its_outline(heading):
    bench = Bench("carton")
    bench.cell.world.data.joint("carton").qpos[3:] = np.cos(heading / 2), 0, 0, np.sin(heading / 2)
    bench.cell.wait(0.1)
    (carton,) = truth.scene(bench.cell.world).objects
    scene = SceneGraph(0.0, (replace(carton, outline=(0.18, 0.062, heading)),))
    bench.skills.run(read_step("pick up carton"), scene)
    assert bench.cell.world.held == "carton"


def test_against_the_side_of_a_drawer_the_fingers_close_along_it():
    bench = Bench()
    bench.cell = Cell(Setup({"orange": "drawer"}, ("drawer",)), (1, 2))
    bench.skills = Skills(bench.cell, cell_settings())
    bench.cell.world.data.joint("orange").qpos[0] = 0.066
    bench.cell.wait(0.1)
    bench.do("pick up orange")
    assert bench.cell.world.held == "orange"


def test_a_grasp_that_is_askew_slides_away_from_a_wall():
    drawer = Extent(np.array([-0.1, -0.085, 0]), np.array([0.1, 0.085, 0.08]))
    thing = Extent(np.array([0.018, -0.034, 0]), np.array([0.098, 0.034, 0.04]))
    assert grasp_pose(thing, (0.07, 0.04, 0.5), drawer.walls())[0, 3] < thing.center[0]


def test_cancel_stops_the_arm_where_it_is():
    bench, cancel, phases = Bench("apple"), Event(), []
    bench.cell.after(0.3, cancel.set)
    assert bench.fault("pick up apple", cancel=cancel, feedback=phases.append) == Fault.CANCELLED
    assert phases == ["travelling"]
    assert bench.cell.now == pytest.approx(1000.3)


def test_nothing_moves_during_a_safety_stop():
    bench = Bench("apple")
    bench.cell.halt(PROTECTIVE_STOP)
    assert bench.fault("pick up apple") == Fault.SAFETY_STOP
    assert bench.cell.pose()[:3, 3] == pytest.approx(HOME)


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        ("pick up mug", Fault.NOT_LOCATED),
        ("pick up sink", Fault.UNKNOWN_SKILL),
        ("put apple in sink", Fault.GRIPPER_EMPTY),
        ("open sink", Fault.NOT_TAUGHT),
        ("toggle on drawer", Fault.NOT_TAUGHT),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_motion(step, fault):
    bench = Bench("apple")
    path = bench.trace()
    assert bench.fault(step) == fault
    assert path == []


def test_undeclared_skills_and_scenes_outside_base_are_refused():
    bench = Bench("apple", cell=cell_settings().model_copy(update={"skills": ("pick_up",)}))
    assert bench.fault("open drawer") == Fault.UNKNOWN_SKILL
    with pytest.raises(MotionError, match="no skill pick_up"):
        bench.skills.run(SkillCall("pick_up"), SceneGraph(0))
    scene = replace(truth.scene(bench.cell.world), frame="camera")
    with pytest.raises(MotionError, match="where apple is"):
        bench.skills.run(read_step("pick up apple"), scene)


def test_a_full_gripper_keeps_its_load():
    bench = Bench("apple", "lemon")
    bench.do("pick up apple")
    assert bench.fault("pick up lemon") == bench.fault("put lemon in sink") == Fault.GRIPPER_FULL
    assert bench.cell.world.held == "apple"


def test_a_free_spot_is_the_nearest_with_room():
    area = Extent(np.array([-0.5, -0.06, 0]), np.array([0.5, 0.06, 0]))
    obstacle = Extent(np.array([-0.3, -0.1, 0]), np.array([0.095, 0.1, 0.1]))
    spot, gap = free_spot(area, np.full(3, 0.1), [obstacle])
    assert (*spot, gap) == pytest.approx((0.2, 0, 0.05))
    assert free_spot(obstacle, np.full(3, 0.1), [obstacle])[1] < 0
