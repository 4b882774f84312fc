"""Reads and writes JSON with every digit of an `int` or a `Decimal`."""

import dataclasses
import json
import re
import secrets
from collections import deque
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from typing import Any

from pydantic import BaseModel
from pydantic_core import PydanticSerializationError, to_jsonable_python

from ._model import Model

_STRING_OR_CONSTANT = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity')


def decode_json(text: bytes) -> Any:
    """Raises ValueError for what is not JSON."""
    try:
        return json.loads(text)
    except ValueError:
        # Python refuses an `int` of over 4,300 digits. Hookline stores one, which must not stop a feed for good.
        return json.loads(text, parse_int=_parse_long_integer)


def _parse_long_integer(digits: str) -> int | Decimal:
    try:
        return int(digits)
    except ValueError:
        return Decimal(digits)


def encode_json(value: object) -> bytes:
    """NaN and infinity, which JSON lacks, are written as null. Raises TypeError for a value that has no JSON."""
    marker = ""

    def convert(each: object) -> Any:
        nonlocal marker
        if not isinstance(each, Decimal):
            return _to_plain(each)
        if not each.is_finite():
            return None
        # `json` cannot write given digits, so they pass as a string with a random prefix, which is then taken off.
        marker = marker or secrets.token_hex(16)
        return f"{marker}{each}"

    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=convert)
    if marker:
        text = re.sub(f'"{marker}([^"]+)"', r"\1", text)
    if "NaN" in text or "Infinity" in text:
        text = _STRING_OR_CONSTANT.sub(lambda match: match[1] or "null", text)
    # Half of a surrogate pair has no UTF-8. Its Python escape is also its JSON escape.
    return text.encode(errors="backslashreplace")


def _to_plain(value: object) -> Any:
    if isinstance(value, Model):
        return value.model_dump(by_alias=True, exclude_unset=True)
    if isinstance(value, BaseModel):
        return value.model_dump(by_alias=True)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set | deque):
        return list(value)
    # pydantic would use up an iterator, such as an open file.
    if not isinstance(value, Iterable):
        try:
            return to_jsonable_python(value)
        except PydanticSerializationError:
            pass
    raise TypeError(f"a value of type {type(value).__name__} cannot be sent as JSON; convert it first")
