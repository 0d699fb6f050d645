"""What the error codes of `execute_skill` say of a cause. An error's prose says nothing."""

from reflect_ros.model.diagnosis import Cause

STOPS = {"safety_stop": "safety stop", "force_limit": "collision"}
"""Each with what an explanation calls it."""
REFUSALS = {Cause.BLOCKED: ("path_blocked", "blocked"), Cause.OCCUPIED: ("no_room", "occupied")}
"""Our skill server's code, and the cause's own name, which any other server may use."""
NO_SIGHT = "stale_scene"
"""A sense had failed, which is never the robot's failure."""
WITHHELD = (NO_SIGHT, "refused", "cancelled")
"""The step was not allowed to run or to go on, so nothing in the scene is why it failed."""
