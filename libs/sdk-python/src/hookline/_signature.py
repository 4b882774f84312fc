"""Verifies requests that are signed as Standard Webhooks says."""

import base64
import hashlib
import hmac
import re
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from ._errors import SignatureError

Secrets = str | Sequence[str | None] | None
# Whether one of the signatures is by its key.
_Check = Callable[[bytes, list[str]], bool]

_KEY = re.compile(r"(whsec|whpk)_((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)")
_ED25519_SIGNATURE = re.compile(r"v[12]a,[A-Za-z0-9+/]{86}==")
# Each takes a pass over the body, and anyone can send them. Hookline signs with at most five keys.
_MAX_ED25519_SIGNATURES = 10


class Headers(Protocol):
    """A dict, or the headers of any web framework."""

    def items(self) -> Iterable[tuple[str, Any]]: ...


def verify_webhook(
    body: bytes | str, headers: Headers, *, secret: Secrets, endpoint_id: str | None = None, tolerance: float = 300
) -> None:
    """Raises a SignatureError unless the raw body is signed with `secret`.

    That is the hook's `whsec_…` or public `whpk_…`, or a list of which any may have signed. With a public key,
    `endpoint_id` refuses what the same key signed for another hook. The timestamp may be `tolerance` seconds off.
    """
    if not isinstance(body, bytes | bytearray | memoryview | str):
        raise TypeError("verify_webhook takes the raw body, as bytes or text, before any JSON parser")
    verify_body = Verifier(secret, endpoint_id, tolerance).verify_headers(headers.items())
    verify_body(body.encode() if isinstance(body, str) else bytes(body))


class Verifier:
    def __init__(self, secret: Secrets, endpoint_id: str | None, tolerance: float) -> None:
        secrets = [secret] if isinstance(secret, str) else secret or []
        self._checks = [_check_for(each, endpoint_id) for each in secrets if each]
        if not self._checks:
            raise ValueError("secret is not set; give the hook's secret, which starts with whsec_ or whpk_")
        if not tolerance >= 0:
            raise ValueError("tolerance must be a number, 0 or more")
        self._tolerance = tolerance

    def verify_headers(self, headers: Iterable[tuple[str, Any]]) -> Callable[[bytes], None]:
        """Returns the check of the body, so that no body is read for a request with bad headers."""
        pairs = [(name.lower(), value) for name, value in headers]
        id, timestamp, signatures = (_require(pairs, f"webhook-{name}") for name in ("id", "timestamp", "signature"))
        if not re.fullmatch(r"[0-9]{1,15}", timestamp):
            raise SignatureError("webhook-timestamp must be a number of seconds")
        if abs(int(time.time()) - int(timestamp)) > self._tolerance:
            raise SignatureError(f"webhook-timestamp is over {self._tolerance:g} s from now; check both clocks")

        def verify_body(body: bytes) -> None:
            content = f"{id}.{timestamp}.".encode(errors="replace") + body
            if not any(check(content, signatures.split(" ")) for check in self._checks):
                raise SignatureError(
                    "no signature matches; check that the secret is this hook's, and the body unchanged"
                )

        return verify_body


def _require(headers: list[tuple[str, Any]], name: str) -> str:
    text = " ".join(value for key, value in headers if key == name and value)
    if not text:
        raise SignatureError(f"the header {name} is missing")
    return text


def _check_for(secret: str, endpoint_id: str | None) -> _Check:
    match = _KEY.fullmatch(secret.strip()) if isinstance(secret, str) else None
    prefix, key = (match[1], base64.b64decode(match[2])) if match else ("", b"")
    if prefix == "whpk" and len(key) == 32:
        return _ed25519_check(key, endpoint_id)
    if prefix == "whsec" and 24 <= len(key) <= 64:
        return _hmac_check(key)
    raise ValueError(
        "secret must be whsec_ and the base64 of 24 to 64 bytes, or whpk_ and that of 32, as Hookline gave it"
    )


def _hmac_check(key: bytes) -> _Check:
    def check(content: bytes, signatures: list[str]) -> bool:
        expected = b"v1," + base64.b64encode(hmac.digest(key, content, "sha256"))
        return any(hmac.compare_digest(given.encode(errors="replace"), expected) for given in signatures)

    return check


def _ed25519_check(key: bytes, endpoint_id: str | None) -> _Check:
    """`v1a` signs the content, and `v2a` a hash of the endpoint's id and the content."""
    try:
        from cryptography.exceptions import InvalidSignature
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
    except ImportError as cause:
        raise ImportError("a whpk_ key needs the package cryptography; run: pip install cryptography") from cause
    public_key = Ed25519PublicKey.from_public_bytes(key)
    version = "v1a," if endpoint_id is None else "v2a,"

    def check(content: bytes, signatures: list[str]) -> bool:
        signed = content if endpoint_id is None else hashlib.sha256(f"{endpoint_id}.".encode() + content).digest()
        candidates = [each for each in signatures if each.startswith(version) and _ED25519_SIGNATURE.fullmatch(each)]
        for candidate in candidates[:_MAX_ED25519_SIGNATURES]:
            try:
                public_key.verify(base64.b64decode(candidate.removeprefix(version)), signed)
            except InvalidSignature:
                continue
            return True
        return False

    return check
