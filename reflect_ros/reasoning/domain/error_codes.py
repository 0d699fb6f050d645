"""Maps the error codes of `execute_skill` to causes. An error's message is never parsed."""

from reflect_ros.model.diagnosis import Cause

STOPS = {"safety_stop": "safety stop", "force_limit": "collision"}
"""The codes of a safety stop, each with the words that an explanation uses for it."""
REFUSALS = {Cause.BLOCKED: ("path_blocked", "blocked"), Cause.OCCUPIED: ("no_room", "occupied")}
"""For each cause: our skill server's code, then the cause's name, which other servers may send."""
STALE_SCENE = "stale_scene"
"""A sensor failed. That is never reported as the robot's failure."""
NOT_ALLOWED = (STALE_SCENE, "refused", "cancelled")
"""The step was not allowed to start or continue, so the scene is not searched for a cause."""
