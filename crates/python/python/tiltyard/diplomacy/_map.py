"""Maps, how each power numbers one, and the adjudicator."""

import json
import os
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._checks import Json, integers, one_of, to_json

POWERS = ("red", "blue", "green", "yellow", "violet")
RESULTS = ("ok", "bounced", "cut", "void", "dislodged")


class Perspective(NamedTuple):
    """What the numbers in one power's observations and actions stand for."""

    powers: list[str]
    """Its own comes first."""
    regions: list[str]
    orders: list[list[Json]]
    """For each of `regions`, the orders that an army there can be given. The first is to hold."""


class Map:
    """A built-in map by its name, a map's file, or the contents of one."""

    regions: list[str]
    """The regions' ids, in map order."""

    def __init__(self, source: "str | os.PathLike[str] | Mapping[str, Any] | Map" = "ring") -> None:
        self._native: _native.Map = source._native if isinstance(source, Map) else _read(source)
        self.regions = [region["id"] for region in self.to_dict()["regions"]]

    def to_dict(self) -> Json:
        contents: Json = json.loads(self._native.to_json())
        return contents

    def perspective(self, power: str) -> Perspective:
        """Red's regions are in map order. On a symmetric map, each other power sees itself where Red is."""
        seats, regions, orders = json.loads(self._native.perspective(POWERS.index(one_of("power", power, POWERS))))
        return Perspective([POWERS[seat] for seat in seats], regions, orders)

    def adjudicate(self, boards: Iterable[Mapping[str, Any]]) -> list[Json]:
        """Resolves boards as `tiltyard diplomacy adjudicate` does: `{units, orders}` to `{results, units, reasons}`."""
        if isinstance(boards, Mapping | str):
            raise TypeError("boards must be a list of boards")
        answers = []
        for index, board in enumerate(boards):
            try:
                answers.append(json.loads(self._native.resolve(to_json(board))))
            except ValueError as error:
                raise ValueError(f"board {index}: {error}") from None
        return answers

    def adjudicate_arrays(self, units: ArrayLike, orders: ArrayLike) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        """The same, far faster. Every array has the shape `(boards, regions)`, in Red's numbering.

        `units` holds each army's seat. Returns the seats after the moves, and each order's index in `RESULTS`.
        -1 stands for no army.
        """
        shape = (*(np.shape(units)[:-1][:1] or (1,)), len(self.regions))
        after, results = self._native.adjudicate(integers("units", units, shape), integers("orders", orders, shape))
        return after.reshape(shape), results.reshape(shape)

    def __reduce__(self) -> tuple[type["Map"], tuple[Json]]:
        return Map, (self.to_dict(),)

    def __repr__(self) -> str:
        return f"<Map {self.to_dict()['name']!r}: {len(self.regions)} regions>"


def _read(source: object) -> _native.Map:
    if isinstance(source, Mapping):
        return _native.Map.parse(to_json(source))
    if isinstance(source, str) and (source in _native.Map.built_in() or not os.path.lexists(source)):
        return _native.Map.named(source)
    if isinstance(source, str | os.PathLike):
        return _native.Map.read(source)
    raise TypeError(f"a map must be a name, a path or a dict, not {reprlib.repr(source)}")
