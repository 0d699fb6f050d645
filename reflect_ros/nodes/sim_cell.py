"""The simulated cell: it attempts one scenario, then takes commands from the skill server.

The simulator is imported late, so that a missing MuJoCo is reported in one line.
"""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from threading import Event
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup

from reflect_ros.action import SimMotion
from reflect_ros.bags.writer import bag_writer
from reflect_ros.messages.channels import Source
from reflect_ros.model.errors import InputError
from reflect_ros.model.extras import require_extras
from reflect_ros.model.sensors import Reading
from reflect_ros.model.task import TaskEvent
from reflect_ros.nodes.support import Jobs, ReflectNode, run
from reflect_ros.nodes.support.sensors import Pacer
from reflect_ros.nodes.support.sim_arm import SIM_MOTION, pose_message, pose_transform
from reflect_ros.robot.arm import MotionError

# While the arm rests, time runs slowly, which leaves the cores to the LLM.
IDLE_PERIOD = 0.5


class SimCell(ReflectNode):
    SOURCE = Source.SIM

    def __init__(self) -> None:
        require_extras("the simulator", "sim")
        from reflect_ros.sim.tasks import DEMO, find_scenario

        super().__init__("sim_cell")
        self._scenario = find_scenario(self.argument("scenario") or DEMO)
        seed, self._bag = self.argument("seed", "0"), self.argument("bag")
        if not seed.isdecimal():
            raise InputError(f"seed: {seed!r} is not a whole number from 0 up")
        self._seed = int(seed)
        self._pacer = Pacer(self, Source.SIM)
        self._jobs = Jobs(self)
        self._cancel = Event()
        self._record: Callable[[Reading | TaskEvent], None] | None = None
        self._server = ActionServer(
            self,
            SimMotion,
            SIM_MOTION,
            self._execute,
            cancel_callback=self._on_cancel,
            callback_group=ReentrantCallbackGroup(),
        )
        self.in_background(self._simulate)

    def _simulate(self) -> None:
        """The one thread that touches the cell, since its OpenGL context belongs to a thread."""
        from reflect_ros.sim.cell import FRAME_TIME, Cell
        from reflect_ros.sim.scripted_robot import ScriptedRobot, draw_trial

        trial = draw_trial(self._scenario, self._seed)
        self._cell = Cell(trial.setup, trial.seed, self._publish)
        self.health.problem("graph", "Waiting for the other nodes.")
        self._pacer.wait_for_graph(self.stopping)
        self.health.problem("graph", None)
        with ExitStack() as recording:
            if self._bag:
                self._record = recording.enter_context(bag_writer(Path(self._bag)))
            ScriptedRobot(self._cell, trial, self._publish).run()
            self._record = None
        while not self.stopping.is_set():
            if not self._jobs.do_next(IDLE_PERIOD):
                self._cell.wait(FRAME_TIME)

    def _publish(self, item: Reading | TaskEvent) -> None:
        if self._record:
            self._record(item)
        self._pacer.publish(item)
        self.health.tick("readings")

    def _on_cancel(self, _: Any) -> CancelResponse:
        self._cancel.set()
        return CancelResponse.ACCEPT

    async def _execute(self, goal: Any) -> Any:
        self._cancel = cancel = Event()
        if goal.is_cancel_requested:
            cancel.set()
        result = await self._jobs.result(lambda: self._execute_command(goal.request, cancel))
        if result.fault:
            goal.abort()
        else:
            goal.succeed()
        return result

    def _execute_command(self, command: Any, cancel: Event) -> Any:
        cell, result = self._cell, SimMotion.Result()
        try:
            match command.kind:
                case "move":
                    cell.move(pose_transform(command.target), cancel)
                case "grip":
                    cell.grip(cancel)
                case "release":
                    cell.release(cancel)
        except MotionError as error:
            result.fault, result.reason = str(error.fault), str(error)
        result.holding, result.pose = cell.holding(), pose_message(cell.pose())
        return result


if __name__ == "__main__":
    run(SimCell)
