"""A game's options, and one game to search in."""

import os
from collections.abc import Mapping
from typing import Any, TypedDict, Unpack

from .._checks import Json
from .._state import BaseState, Table
from ._map import POWERS, Map


class Options(TypedDict, total=False):
    map: str | os.PathLike[str] | Mapping[str, Any] | Map
    rules: str
    years: int
    negotiation_rounds: int
    promises: bool


def table(options: Options, **defaults: object) -> Table:
    return Table({**defaults, **options, "map": Map(options.get("map", "ring")).to_dict()}, POWERS)


class State(BaseState):
    """One game, to copy and to search in. One that is made from a view stands at the start of that year's orders."""

    _GAME = "diplomacy"

    def __init__(self, *, seed: int | None = None, **options: Unpack[Options]) -> None:
        super().__init__(table(options, negotiation_rounds=0), seed)

    @staticmethod
    def _name_seats(sides: list[int]) -> tuple[str, ...]:
        return POWERS

    def _idle(self) -> list[int]:
        return [0] * self._action_shape[0]

    def legal_actions(self, agent: str) -> list[list[int]]:
        """For each region, the orders that could make a difference. An action takes one from each list."""
        return [row.nonzero()[0].tolist() for row in self.observe(agent)[1]]

    def __str__(self) -> str:
        view = self.view(POWERS[0])
        lines = [f"Year {view['year']} of {view['years_total']}: {view['phase']}", *map(_describe, view["powers"])]
        return "\n".join([*lines, self._native.headline()] if self.is_over else lines)


def _describe(power: Json) -> str:
    holdings = f"centres {' '.join(power['centres'])}; armies {' '.join(power['units']) or 'none'}"
    return f"{power['power']:7}{'eliminated' if power['eliminated'] else holdings}"
