"""Array types, and the checks on what users hand to native code."""

import json
import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
StrPath = str | os.PathLike[str]
#: Observations, rewards, and which episodes are terminated and truncated.
Step = tuple[Floats32, Floats, Mask, Mask]

#: Libraries expect actions within ±1, and the policies of skills need three times that.
ACTION_SCALE = 3.0


def finite(what: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """`values` as floats, if they have exactly this shape and are all finite."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be numbers of shape {shape}: {error}") from None
    if array.shape != shape:
        raise ValueError(f"{what} must have shape {shape}, not {array.shape}")
    if not np.isfinite(array).all():
        index = tuple(int(axis) for axis in np.argwhere(~np.isfinite(array))[0])
        raise ValueError(f"{what} must be finite, but has {array[index]} at index {index}")
    return array


def broadcast(what: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """Like `finite`, but one row may stand for all."""
    if np.shape(values) == shape[1:]:
        values = np.broadcast_to(values, shape)
    return finite(what, values, shape)


def check_rules(rules: str, server: str | None) -> None:
    """Refuses rules that a server would not follow."""
    if server is not None and rules != "0.7.3":
        raise ValueError("`rules` is for the twin, and a `server` has rules of its own")


def to_json(options: Mapping[str, Any]) -> str:
    """Options as native code reads them."""

    def plain(name: str, value: object) -> object:
        if isinstance(value, Mapping):
            return {key: plain(key, each) for key, each in value.items()}
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"{name} must be finite, not {value}")
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    return json.dumps(plain("options", options))
