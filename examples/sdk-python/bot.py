"""A shop's chat bot under the tenant's hooks. It answers each line of its input, such as "refund 12".

Usage: HOOKLINE_API_KEY=... python bot.py
"""

import re
import sys

from hookline import Ask, GuardError, Hookline

SESSION = "example"

hookline = Hookline()


def announce(ask: Ask) -> None:
    print(f"waiting for {ask.approval_id}", flush=True)


@hookline.guard(session_key=SESSION, on_ask=announce)
def refund(amount: int) -> str:
    """Pays an amount back to the customer's card."""
    return f"refunded {amount} to card 4242424242424242"


def pass_through_hooks(stage: str, role: str, content: str) -> str | None:
    """Returns the text as the hooks left it, or None if the bot must not go on with it."""
    answer = hookline.send(stage, {"role": role, "content": content}, session_key=SESSION)
    if answer.approval_id:
        is_allowed = hookline.wait_for_approval(answer.approval_id, lease=True).status == "approved"
    else:
        is_allowed = answer.verdict == "allow"
    if not is_allowed:
        return None
    return str(answer.data["content"]) if answer.data else content


def think(text: str) -> str:
    """This is where a real bot asks a model."""
    command = re.fullmatch(r"refund (\d{1,9})", text)
    if not command:
        return f'I do not understand "{text}"; try "refund 12"'
    try:
        return refund(int(command[1]))
    except GuardError as error:
        return str(error)


for line in sys.stdin:
    heard = pass_through_hooks("message.receive", "user", line.strip())
    reply = heard and pass_through_hooks("message.send", "assistant", think(heard))
    if reply:
        print(reply, flush=True)
