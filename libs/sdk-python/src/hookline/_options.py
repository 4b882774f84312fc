import os
import re
from dataclasses import dataclass, field

import httpx
from typing_extensions import TypedDict

DEFAULT_URL = "http://127.0.0.1:4665"

_URL = re.compile(r"https?://[^\s@?#/]+(/[^\s?#]*)?", re.IGNORECASE)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class RetryOptions(TypedDict, total=False):
    timeout: float
    """Seconds of silence that fail a try, on top of any `wait`. 70 by default."""
    max_retries: int
    """Tries after the first. 3 by default."""
    retry_delay: float
    """Seconds before the first retry, which double up to 8. 0.5 by default."""
    reconnect_timeout: float
    """Seconds for which a wait or a stream tries to connect again. 60 by default."""


@dataclass(frozen=True)
class Settings:
    """A client's options, checked and completed with the defaults and the environment."""

    url: str
    headers: dict[bytes, bytes] = field(repr=False)
    # Longer than the 60 s that an event's blocking hooks may take.
    timeout: float = 70
    max_retries: int = 3
    retry_delay: float = 0.5
    reconnect_timeout: float = 60

    def __post_init__(self) -> None:
        for name in RetryOptions.__annotations__:
            check_number(name, getattr(self, name))


def resolve_settings(url: str | None, api_key: str | None, tenant: str | None, options: RetryOptions) -> Settings:
    key = (os.environ.get("HOOKLINE_API_KEY", "") if api_key is None else api_key).strip()
    if not key:
        raise ValueError("there is no key; give api_key, or set HOOKLINE_API_KEY")
    headers = {b"authorization": b"Bearer " + to_header_value("api_key", key)}
    if tenant is not None:
        headers[b"hookline-tenant"] = to_header_value("tenant", tenant)
    return Settings(_resolve_url(url), headers, **options)


def _resolve_url(url: str | None) -> str:
    text = (os.environ.get("HOOKLINE_URL", "").strip() or DEFAULT_URL) if url is None else url.strip()
    try:
        if _URL.fullmatch(text) and httpx.URL(text).host and (httpx.URL(text).port or 0) < 65536:
            return text.rstrip("/")
    except httpx.InvalidURL:
        pass
    # The error does not quote the text, which may hold a password.
    raise ValueError(f"url must be an address such as {DEFAULT_URL}, with no password and no query")


def to_header_value(name: str, text: str) -> bytes:
    """httpx would also refuse a line break, but its error quotes the value and looks like a broken connection."""
    if _CONTROL_CHARACTER.search(text):
        raise ValueError(f"{name} has a line break or another control character in it")
    return text.strip(" ").encode()


def check_number(name: str, value: object) -> None:
    if not (isinstance(value, int | float) and value >= 0):
        raise ValueError(f"{name} must be a number, 0 or more")
