"""Turns a call's arguments into the `toolInput` that hooks see, and a rewritten one back into arguments."""

import inspect
import re
import sys
from collections.abc import Callable, Collection
from inspect import Parameter
from typing import Any

# What agent frameworks pass beside the model's input. It may hold credentials, so hooks do not see it. A model writes
# only JSON, so it cannot imitate one of these classes, which are given with their top package.
_CONTEXT_CLASSES = {
    ("agents", "RunContextWrapper"),
    ("fastmcp", "Context"),
    ("langchain_core", "BaseCallbackManager"),
    ("langchain_core", "BaseRunManager"),
    ("langgraph", "ToolRuntime"),
    ("mcp", "Context"),
    ("pydantic_ai", "RunContext"),
}
# LangChain's are plain values, and are known by their annotation. That is matched as text, which it may well be.
_CONTEXT_ANNOTATION = re.compile(r"\b(RunnableConfig|Injected(ToolArg|ToolCallId|State|Store))\b")


class ToolSignature:
    def __init__(self, tool: Callable[..., Any], exclude: Collection[str]) -> None:
        self.signature = _read_signature(tool)
        parameters = self.signature.parameters
        self.keywords_name = next((p.name for p in parameters.values() if p.kind is Parameter.VAR_KEYWORD), None)
        if isinstance(exclude, str):
            raise TypeError(f'exclude takes a list of names, such as ["{exclude}"]')
        if not self.keywords_name and (unknown := set(exclude) - parameters.keys()):
            raise ValueError(f"exclude names {min(unknown)}, which is not a parameter of the tool")
        is_method = inspect.isfunction(tool) and tool.__qualname__.rpartition(".")[0].rpartition(".")[2].isidentifier()
        self.excluded = {
            *exclude,
            *(name for name in list(parameters)[:1] if is_method and name in ("self", "cls")),
            *(name for name, each in parameters.items() if _CONTEXT_ANNOTATION.search(str(each.annotation))),
        }


class ToolArguments:
    """The arguments of one call. Raises TypeError if they do not fit the tool, as the call itself would."""

    def __init__(self, tool: ToolSignature, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self._tool = tool
        bound = tool.signature.bind(*args, **kwargs)
        bound.apply_defaults()
        keywords = bound.arguments.pop(tool.keywords_name) if tool.keywords_name else {}
        if twice := keywords.keys() & bound.arguments.keys():
            raise TypeError(f"{min(twice)} names both a positional argument and a keyword")
        self.by_name: dict[str, Any] = {**bound.arguments, **keywords}
        self.input = {
            name: value
            for name, value in self.by_name.items()
            if name not in tool.excluded and (name not in keywords or tool.keywords_name not in tool.excluded)
            if not _is_context(value)
        }

    def with_input(self, tool_input: object) -> inspect.BoundArguments:
        """Raises ValueError if the tool cannot be called with this input."""
        if not isinstance(tool_input, dict):
            raise ValueError("a hook replaced the input with something that is not an object")
        unseen = {name: value for name, value in self.by_name.items() if name not in self.input}
        values = {**tool_input, **unseen}
        bound = self._tool.signature.bind_partial()
        for name, parameter in self._tool.signature.parameters.items():
            if parameter.kind is Parameter.VAR_KEYWORD:
                bound.arguments[name], values = values, {}
            elif parameter.kind is Parameter.VAR_POSITIONAL and not isinstance(values.get(name, ()), list | tuple):
                raise ValueError(f"a hook replaced {name} with something that is not a list")
            elif name in values:
                bound.arguments[name] = values.pop(name)
            elif parameter.default is Parameter.empty and parameter.kind is not Parameter.VAR_POSITIONAL:
                raise ValueError(f"a hook removed {name}, which the tool needs")
        if values:
            raise ValueError(f"a hook added {min(values)}, which the tool does not take")
        bound.apply_defaults()
        return bound


def _read_signature(tool: Callable[..., Any]) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        # By default this would evaluate the annotations, and fail on a name that is not defined yet.
        return inspect.signature(tool, annotation_format=Format.FORWARDREF)
    return inspect.signature(tool)


def _is_context(value: object) -> bool:
    return any((each.__module__.partition(".")[0], each.__name__) in _CONTEXT_CLASSES for each in type(value).__mro__)
