"""The base of both skill servers: `execute_skill` for approved steps, with feedback and cancel."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from threading import Event, Lock
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup

from reflect_ros.action import ExecuteSkill
from reflect_ros.messages.channels import SCENE_GRAPH, Source
from reflect_ros.model.approval import sense_failure
from reflect_ros.model.diagnosis import ASK_PERSON, SkillCall
from reflect_ros.model.scene import SceneGraph
from reflect_ros.nodes.support.base import ReflectNode
from reflect_ros.nodes.support.jobs import Jobs
from reflect_ros.nodes.support.latest_scene import LatestScene
from reflect_ros.nodes.support.skill_serving.approval_watch import ApprovalWatch
from reflect_ros.robot.arm import Arm, Fault, MotionError
from reflect_ros.robot.skills import Skills

STOPPING_TIME = 3.0


class SkillServer(ReflectNode):
    """A subclass calls `serve` with its arm, and may take control of it in `session`."""

    def __init__(self) -> None:
        super().__init__("skill_server")
        self.cancel = Event()
        """Stops the skill that is running, from any thread."""
        self._stopped_by: MotionError | None = None
        self._latest = LatestScene(self)
        self._busy = False
        self._moving = Lock()
        self._jobs = Jobs(self)
        self.listen(SCENE_GRAPH, self._on_scene)

    def serve(self, arm: Arm, source: Source) -> None:
        self._skills = Skills(arm, self.settings.cell)
        self._approval = ApprovalWatch(self, source, self._stop)
        self._server = ActionServer(
            self,
            ExecuteSkill,
            source.execute_skill,
            self._execute,
            goal_callback=self._on_goal,
            cancel_callback=self._on_cancel,
            callback_group=ReentrantCallbackGroup(),
        )
        self.in_background(self._work)

    def session(self) -> AbstractContextManager[None]:
        """Entered for each skill, on the background thread. It may raise `MotionError`."""
        return nullcontext()

    def close(self) -> None:
        self.cancel.set()
        self._moving.acquire(timeout=STOPPING_TIME)

    def _on_scene(self, scene: SceneGraph) -> None:
        self._latest.add(scene)
        if self._busy and (failure := sense_failure(scene)):
            self._stop(MotionError(Fault.STALE_SCENE, failure))

    def _stop(self, error: MotionError) -> None:
        self._stopped_by = self._stopped_by or error
        self.cancel.set()

    def _on_goal(self, _: Any) -> GoalResponse:
        if self._busy:
            return GoalResponse.REJECT
        self._busy, self.cancel, self._stopped_by = True, Event(), None
        return GoalResponse.ACCEPT

    def _on_cancel(self, _: Any) -> CancelResponse:
        self.cancel.set()
        return CancelResponse.ACCEPT

    async def _execute(self, goal: Any) -> Any:
        result = await self._jobs.result(lambda: self._attempt(goal))
        self._busy = False
        if not result.error:
            goal.succeed()
        elif goal.is_cancel_requested:
            goal.canceled()
        else:
            goal.abort()
        return result

    def _attempt(self, goal: Any) -> Any:
        call = SkillCall(goal.request.skill, tuple(goal.request.args))
        self.health.tick("goals")

        def feedback(phase: str) -> None:
            goal.publish_feedback(ExecuteSkill.Feedback(phase=phase))

        with self._moving, self.health.guard("skill"):
            try:
                with self._approval.of(bytes(goal.goal_id.uuid)):
                    self._perform(call, feedback)
            except MotionError as error:
                cause = (error.fault is Fault.CANCELLED and self._stopped_by) or error
                return ExecuteSkill.Result(error=str(cause.fault), message=str(cause))
            return ExecuteSkill.Result()
        return ExecuteSkill.Result(error=str(Fault.REFUSED), message="/diagnostics says why.")

    def _perform(self, call: SkillCall, feedback: Callable[[str], None]) -> None:
        if call.skill == ASK_PERSON:
            self.get_logger().warning(f"A person is needed: {' '.join(call.args)}")
            return
        if self._latest.scene and (failure := sense_failure(self._latest.scene)):
            raise MotionError(Fault.STALE_SCENE, failure)
        with self.session():
            if (reason := self._latest.staleness()) or self._latest.scene is None:
                raise MotionError(Fault.STALE_SCENE, reason)
            self._skills.run(call, self._latest.scene, self.cancel, feedback)

    def _work(self) -> None:
        while not self.stopping.is_set():
            self._jobs.do_next(timeout=1.0)
