"""What can be seen of the work area."""

from graspnet_ros.perception.morphology import Flags, framed, grow, shrink
from graspnet_ros.perception.samples import some_of


class Scope:
    """Everything here is at half size."""

    def __init__(self, area: Flags, hidden: Flags) -> None:
        self.hidden = hidden
        """Where the arm is."""
        self.area = area & ~hidden
        self.rim = self.area & framed(~shrink(self.area, 1))
        """Its outermost pixels."""
        self.some = some_of(self.area)
        """Enough of its pixels for a statistic."""
        self.blind = framed(grow(hidden, 1))
        """What reaches these pixels may go on unseen."""
        self.searchable = bool(shrink(self.area, 2).any())
