"""Carry out approved corrections with your own executive: fill in `PHASES` and `perform`.

Run it beside the graph, in place of the built-in skill server. As it stands, it moves nothing.
The explainer sends only approved steps, and cancels when an approval ends, so heed each cancel.
"""

import time
from contextlib import suppress
from threading import Lock

import rclpy
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import ExternalShutdownException, MultiThreadedExecutor

from reflect_ros.action import ExecuteSkill

PHASES = {
    "pick_up": ("approach", "grasp", "lift"),
    "put_on": ("carry", "lower", "release"),
    "put_in": ("carry", "lower", "release"),
    "ask_person": ("show the request",),
}
"""List the same skills under cell.skills, and corrections will use no others."""
moving = Lock()


def perform(phase: str, args: list[str]) -> None:
    """Your motion code goes here. `args` are names from /reflect/scene_graph."""
    print(phase, *args, flush=True)
    time.sleep(0.1)


def execute(goal):
    request = goal.request
    if request.skill not in PHASES:
        goal.abort()
        return ExecuteSkill.Result(error="unknown_skill", message=f"I cannot {request.skill}.")
    with moving:
        for phase in PHASES[request.skill]:
            if goal.is_cancel_requested:
                goal.canceled()
                return ExecuteSkill.Result(error="cancelled")
            goal.publish_feedback(ExecuteSkill.Feedback(phase=phase))
            perform(phase, request.args)
    goal.succeed()
    return ExecuteSkill.Result()


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("own_skill_server")
    server = ActionServer(
        node,
        ExecuteSkill,
        "/reflect/execute_skill",
        execute,
        cancel_callback=lambda _: CancelResponse.ACCEPT,
        callback_group=ReentrantCallbackGroup(),  # Lets a cancel in while a goal runs.
    )
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node, MultiThreadedExecutor(num_threads=2))
