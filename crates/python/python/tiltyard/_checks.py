"""Users' values, checked and converted for the extension module."""

import json
import reprlib
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Observation = NDArray[np.float32]
Mask = NDArray[np.int8]

LAST_SEED = 2**64 - 1


def whole(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {reprlib.repr(value)}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {reprlib.repr(int(value))}")
    return int(value)


def real(name: str, value: Any, limit: float) -> float:
    if not issubclass(type(value), Real):
        raise TypeError(f"{name} must be a number, not {reprlib.repr(value)}")
    if not -limit <= value <= limit:
        raise ValueError(f"{name} must be from {-limit:g} to {limit:g}, not {reprlib.repr(value)}")
    return float(value)


def integers(name: str, value: object, shape: tuple[int, ...]) -> NDArray[np.int64]:
    """`value` in the form that the extension module reads. It is copied only if it has another."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must have the shape {shape}: {error}") from None
    if array.dtype.kind not in "iu":
        found = f"an array of {array.dtype}" if array.ndim else reprlib.repr(value)
        raise TypeError(f"{name} must be {'integers' if shape else 'an integer'}, not {found}")
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")
    return np.require(array, np.int64, ["C", "A"])


def mapping(name: str, value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"{name} must be a dict, not {reprlib.repr(value)}")
    return value


def one_of(kind: str, value: object, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise ValueError(f"there is no {kind} {reprlib.repr(value)}; choose from {', '.join(known)}")
    return value


def to_json(value: object) -> str:
    try:
        return json.dumps(value, allow_nan=False, default=_plain)
    except RecursionError:
        raise ValueError("the value is nested too deeply") from None


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{reprlib.repr(value)} cannot be written as JSON")
