"""Shows Python values to hooks as JSON, and brings the hooks' changes back into those values.

JSON has no dates, models or tuples. So a snapshot remembers the object behind each of its parts: a part that the hooks
left alone is that object again, and a container with a changed part is built anew, of its own class where that can be.
"""

import dataclasses
import math
from collections import deque
from collections.abc import AsyncIterable, Awaitable, Iterator, Mapping, Set
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel

# Hookline takes no deeper JSON. This also ends the walk of a value that contains itself.
MAX_DEPTH = 64


class Snapshot:
    """A value as it was at one moment. Raises TypeError or ValueError if hooks could not see all of it."""

    __slots__ = ("_original", "_parts", "json")

    def __init__(self, value: object, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise ValueError(f"a value contains itself, or is nested over {MAX_DEPTH} levels deep")
        self._original = value
        self._parts: dict[str, Snapshot] | list[Snapshot] | None = None
        self.json: Any
        parts = _parts_of(value)
        if isinstance(parts, dict):
            self._parts = {_key_text(key): Snapshot(part, depth + 1) for key, part in parts.items()}
            if len(self._parts) < len(parts):
                raise ValueError("two keys of a mapping are the same as text")
            self.json = {key: part.json for key, part in self._parts.items()}
        elif parts is not None:
            self._parts = [Snapshot(part, depth + 1) for part in parts]
            self.json = [part.json for part in self._parts]
        else:
            self.json = _to_scalar(value)

    def restore(self, judged: Any) -> Any:
        """The value that `judged` stands for, even if the original has been changed since the snapshot."""
        original, parts = self._original, self._parts
        if parts is None:
            return original if _is_same_scalar(self.json, judged) else _like_scalar(original, judged)
        now: Any = _parts_of(original)
        if isinstance(parts, dict) and isinstance(judged, dict):
            keys = {_key_text(key): key for key in now}
            fields = {keys.get(key, key): parts[key].restore(v) if key in parts else v for key, v in judged.items()}
            if fields.keys() != now.keys():
                return fields
            return original if all(fields[key] is now[key] for key in now) else _like_record(original, fields)
        if isinstance(parts, list) and isinstance(judged, list):
            items = [part.restore(each) for part, each in zip(parts, judged, strict=False)] + judged[len(parts) :]
            is_same = len(items) == len(now) and all(one is other for one, other in zip(items, now, strict=True))
            return original if is_same else _like_collection(original, items)
        return judged


def _parts_of(value: object) -> dict[Any, Any] | list[Any] | None:
    if value is None or isinstance(value, str | int | float):
        return None
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, list | tuple | Set | deque):
        return list(value)
    if isinstance(value, BaseModel):
        # Not `dict(value)`, since a model may define its own `__iter__`.
        return dict(BaseModel.__iter__(value))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
    return None


def _key_text(key: object) -> str:
    return key if type(key) is str else str(_to_scalar(key))


def _to_scalar(value: object) -> Any:
    if isinstance(value, Enum):
        return _to_scalar(value.value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Decimal):
        return value if value.is_finite() else None
    if value is None or isinstance(value, str | int):
        return value
    # Such as NumPy's, which a filter must be able to compare.
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else _to_scalar(float(value))
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value).decode(errors="replace")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, Iterator | AsyncIterable | Awaitable):
        raise TypeError(f"hooks cannot see what a value of type {type(value).__name__} will give")
    # This is also what agent frameworks show the model of such an object.
    return str(value)


def _is_same_scalar(sent: object, judged: object) -> bool:
    # An answer's fractions are read as floats.
    if isinstance(sent, Decimal) and isinstance(judged, float):
        return float(sent) == judged
    return sent == judged and isinstance(sent, bool) == isinstance(judged, bool)


def _like_scalar(original: object, judged: Any) -> Any:
    if isinstance(original, Decimal) and type(judged) in (int, float):
        return Decimal(str(judged))
    if isinstance(original, PurePath) and isinstance(judged, str):
        return type(original)(judged)
    if isinstance(original, bytes) and isinstance(judged, str):
        return judged.encode(errors="replace")
    if isinstance(original, Enum):
        return next((member for member in type(original) if _is_same_scalar(member.value, judged)), judged)
    return judged


def _like_record(original: Any, fields: dict[Any, Any]) -> Any:
    # Neither is validated, since "[redacted]" is no email address. Nor is it copied, since a private or cached
    # attribute could still hold what was redacted.
    if isinstance(original, BaseModel):
        return type(original).model_construct(original.model_fields_set | fields.keys(), **fields)
    if dataclasses.is_dataclass(original):
        record = object.__new__(type(original))
        for name, value in fields.items():
            object.__setattr__(record, name, value)
        return record
    return fields


def _like_collection(original: Any, items: list[Any]) -> Any:
    if isinstance(original, tuple):
        is_named = hasattr(original, "_make") and len(items) == len(original)
        return type(original)._make(items) if is_named else tuple(items)  # type: ignore[attr-defined]
    if isinstance(original, set | frozenset) and not any(isinstance(item, list | dict) for item in items):
        return frozenset(items) if isinstance(original, frozenset) else set(items)
    return items
