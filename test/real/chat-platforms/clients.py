"""Has two client libraries read what the chat stand-ins say. Takes its task as JSON on stdin, and prints JSON."""

import asyncio
import json
import sys
from importlib.metadata import version
from typing import Any

from aiogram import Bot, __api_version__, methods
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.exceptions import TelegramAPIError
from aiogram.types import Update
from nonebot.adapters.onebot.v11 import GroupMessageEvent, PrivateMessageEvent
from nonebot.adapters.onebot.v11.event import Reply
from pydantic import BaseModel


def unknown_fields(value: object) -> list[str]:
    """aiogram keeps fields that the Bot API does not have, where it could refuse them."""
    if isinstance(value, list):
        return [name for item in value for name in unknown_fields(item)]
    if not isinstance(value, BaseModel):
        return []
    return [*(value.model_extra or {}), *unknown_fields([field for _, field in value])]


def method_named(name: str) -> type[BaseModel]:
    return getattr(methods, name[0].upper() + name[1:])


async def try_send(bot: Bot, chat_id: str) -> str:
    try:
        await bot.send_message(int(chat_id), "hello")
        return "sent"
    except TelegramAPIError as error:
        return type(error).__name__


async def telegram(task: dict[str, Any]) -> dict[str, Any]:
    session = AiohttpSession(api=TelegramAPIServer.from_base(task["url"]))
    async with Bot(task["token"], session=session) as bot:
        updates: list[Update] = await bot.get_updates()
        calls = [method_named(call["method"]).model_validate(call["params"]) for call in task["calls"]]
        return {
            "version": f"aiogram {version('aiogram')} (Bot API {__api_version__})",
            "kinds": [update.message.content_type for update in updates if update.message],
            "unknownFields": unknown_fields([*updates, *calls]),
            "sends": [await try_send(bot, chat_id) for chat_id in task["chats"]],
        }


def onebot(task: dict[str, Any]) -> dict[str, Any]:
    events = [
        (GroupMessageEvent if "group_id" in event else PrivateMessageEvent).model_validate(event)
        for event in task["events"]
    ]
    return {
        "version": f"nonebot-adapter-onebot {version('nonebot-adapter-onebot')}",
        "segments": [[segment.type for segment in event.message] for event in events],
        "texts": [event.get_plaintext() for event in events],
        "replied": Reply.model_validate(task["replied"]).message.extract_plain_text(),
    }


if __name__ == "__main__":
    given = json.load(sys.stdin)
    print(json.dumps(asyncio.run(telegram(given)) if sys.argv[1] == "telegram" else onebot(given)))
