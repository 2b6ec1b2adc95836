"""The cell file's `table`, `work_area` and `places`."""

from typing import Annotated

from pydantic import Field

from graspnet_ros.cell.section import Section, Small, Span


class Rectangle(Section):
    x: Span
    y: Span

    def contains(self, x: float, y: float) -> bool:
        return self.x[0] <= x <= self.x[1] and self.y[0] <= y <= self.y[1]

    @property
    def corners(self) -> list[tuple[float, float]]:
        (x0, x1), (y0, y1) = self.x, self.y
        return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


class Table(Rectangle):
    height: float


class WorkArea(Rectangle):
    tallest: Small


class Place(Section):
    """A bin or, with no rim, a spot on the table."""

    center: tuple[float, float]
    size: tuple[Small, Small]
    rim: Annotated[float, Field(ge=0, le=1)]

    @property
    def spot(self) -> bool:
        return self.rim == 0

    @property
    def corners(self) -> list[tuple[float, float]]:
        return self._inside.corners

    def contains(self, x: float, y: float) -> bool:
        return self._inside.contains(x, y)

    @property
    def _inside(self) -> Rectangle:
        (x, y), (length, width) = self.center, self.size
        return Rectangle(x=(x - length / 2, x + length / 2), y=(y - width / 2, y + width / 2))
