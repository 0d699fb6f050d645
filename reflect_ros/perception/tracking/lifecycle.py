"""The state of a track, and every transition between states.

OBSERVED --put down--> PRESUMED --seen there--> RELEASED
OBSERVED --put down between a drawer's walls--> RELEASED
any --carried with no tool pose, or put down in a blind frame--> LOST
any --segmented anew--> OBSERVED
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf

GONE_AFTER = 0.25
"""Seconds for which an object's place must be seen empty before it counts as missing."""
AT_REST_AFTER = 1.0
"""Seconds after a release, from which an object is assumed to lie at its estimated position."""


class Placement(Enum):
    """How a track's position is known."""

    OBSERVED = auto()
    """From its latest observation, and the known motion of whatever has carried it since."""
    PRESUMED = auto()
    """Estimated from where the gripper opened, and unconfirmed. Its relations are not reported."""
    RELEASED = auto()
    """Estimated likewise, and confirmed by the camera or by a drawer's walls."""
    LOST = auto()
    """Not at all."""


@dataclass(frozen=True)
class TrackState:
    """`carried` and `stowed` are not placements: an object can be either in any placement."""

    placement: Placement = Placement.OBSERVED
    released_at: float | None = None
    """When it was put down, if it has not been segmented since."""
    vacated_at: float | None = None
    """Since when its place has been seen empty."""
    carried: bool = False
    """It is in the gripper, or in or on the object that is."""
    stowed: bool = False
    """Its container moved, and it has not been seen in it since."""

    @property
    def lost(self) -> bool:
        return self.placement is Placement.LOST

    @property
    def presumed(self) -> bool:
        return self.placement is Placement.PRESUMED

    @property
    def released(self) -> bool:
        """Whether it has been put down since it was last segmented."""
        return self.released_at is not None

    def is_at_rest(self, stamp: float) -> bool:
        """Whether it has a position at which its relations can be computed."""
        landed = self.released_at is None or stamp - self.released_at >= AT_REST_AFTER
        return landed and not (self.carried or self.lost)

    def is_missing(self, stamp: float) -> bool:
        """Whether its place has been empty for long enough, and nothing explains that."""
        empty = self.vacated_at is not None and stamp - self.vacated_at >= GONE_AFTER
        return empty and not (self.carried or self.lost or self.stowed)

    def on_observed(self) -> "TrackState":
        return TrackState(carried=self.carried)

    def on_place_empty(self, stamp: float) -> "TrackState":
        return replace(self, vacated_at=stamp) if self.vacated_at is None else self

    def on_place_not_empty(self) -> "TrackState":
        return self if self.vacated_at is None else replace(self, vacated_at=None)

    def on_lifted(self) -> "TrackState":
        return replace(self, carried=True)

    def on_grasp_ended(self) -> "TrackState":
        return replace(self, carried=False)

    def on_put_down(self, stamp: float, placement: Placement) -> "TrackState":
        placement = Placement.LOST if self.lost else placement
        return replace(self, placement=placement, released_at=stamp, vacated_at=None)

    def on_confirmed(self) -> "TrackState":
        return replace(self, placement=Placement.RELEASED) if self.presumed else self

    def on_lost(self) -> "TrackState":
        return replace(self, placement=Placement.LOST)

    def on_stowed(self) -> "TrackState":
        return replace(self, stowed=True)

    def on_settled(self) -> "TrackState":
        """Ends the waits after a release and after the place was first seen empty."""
        return replace(
            self,
            released_at=None if self.released_at is None else -inf,
            vacated_at=None if self.vacated_at is None else -inf,
        )
