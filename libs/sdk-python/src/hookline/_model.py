from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ConfigDict


@lru_cache(maxsize=1024)
def camel_case(name: str) -> str:
    """The API's name for a field. A name that is already in that form stays as it is."""
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


class Model(BaseModel):
    """Something that Hookline sent. A field that this version does not know is kept in `model_extra`."""

    # A validator is built when its model is first used, which keeps the import quick.
    model_config = ConfigDict(
        alias_generator=camel_case, populate_by_name=True, extra="allow", defer_build=True, hide_input_in_errors=True
    )


def to_body(fields: Mapping[str, Any], *, keep_none: tuple[str, ...] = ()) -> dict[str, Any]:
    """Gives the fields the API's names, and leaves out those that are None. Nested keys are the caller's own."""
    return {camel_case(name): value for name, value in fields.items() if value is not None or name in keep_none}
