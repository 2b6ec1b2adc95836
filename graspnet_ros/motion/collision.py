"""Where the robot's solids are along a path, and whether they hit anything."""

from dataclasses import dataclass
from functools import lru_cache, partial

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.gauge import MARGIN, Gauge
from graspnet_ros.motion.pairs import Pairs
from graspnet_ros.motion.sieve import Figure, Sieve
from graspnet_ros.motion.solids import CUBE, Solid, Solids
from graspnet_ros.motion.surroundings import Surroundings
from graspnet_ros.motion.sweep import Sweep, straightened


@dataclass(frozen=True)
class Contact:
    """One of the robot's solids, and the obstacle or the solid further in that it would hit."""

    solid: Solid
    other: Solid

    def __str__(self) -> str:
        return f"{self.solid.name} would hit {self.other.name}"


class _Shared:
    """What all collision models of one arm have in common: a planner's and the check's, say."""

    def __init__(self, arm: ArmModel) -> None:
        self.solids = Solids(arm)
        self.pairs = Pairs(arm, self.solids)
        self._figure = lru_cache(8)(partial(Figure, self.solids, self.pairs.exempt))
        self.scene = lru_cache(8)(self._lay_out)

    def _lay_out(self, around: Surroundings) -> tuple[Sieve, set[bytes]]:
        """Also the lines found clear: a planner asks about one, and then the check does."""
        return Sieve(self._figure(around.opening, around.payload), around.obstacles), set()


_shared = lru_cache(4)(_Shared)


class CollisionModel:
    """A `Sieve` clears most pairs of solids along a whole path, and a `Gauge` measures the rest."""

    def __init__(self, arm: ArmModel) -> None:
        self._arm, self._gauge, shared = arm, Gauge(arm), _shared(arm)
        self._solids, self._scene, self.pairs = shared.solids, shared.scene, shared.pairs

    def hulls(self, q: Floats, opening: float) -> Floats:
        """The corners (solids, 8, 3) of a box around each of the robot's solids."""
        solids = self._solids.robot(opening)
        moved = self._arm.displacements(q)[[solid.joint for solid in solids]]
        return (CUBE @ (moved @ self._solids.boxes(solids)).swapaxes(1, 2))[..., :3]

    def hit(self, path: Floats, around: Surroundings, room: float = 0.0) -> Contact | None:
        """What collides on the straight segments between configurations (N, 6), if anything.

        A path with corners must keep `room` more than the margin, except near its ends.
        """
        path, (sieve, cleared) = straightened(path), self._scene(around)
        if len(path) > 2:
            return self._hit(path, sieve, room)
        line = path.tobytes()
        contact = None if line in cleared else self._hit(path, sieve, 0.0)
        if contact is None:
            cleared.add(line)
        return contact

    def _hit(self, path: Floats, sieve: Sieve, room: float) -> Contact | None:
        sweep = Sweep(path, sieve.figure.longest)
        gaps = sieve.gaps(self._arm.displacements(sweep.marks)) - sweep.stray @ sieve.levers.T
        gaps[1:-1] -= room
        least = gaps.min(axis=0)
        for pair in sorted((least < MARGIN).nonzero()[0].tolist(), key=least.item):
            a, b = sieve.pair(pair)
            if self._gauge.meet(a, b, sieve.levers[pair], sweep, gaps[:, pair].tolist(), room):
                return Contact(b, a)
        return None
