"""Small apps, as each library's own manual writes them. They know nothing of Hookline.

Each takes its base URL and key from the library's usual variables, says one thing to a model that has one tool, and
prints what came of it.
"""

import asyncio
import json
import sys
from importlib.metadata import version

DESCRIPTION = "Charges a card."
SCHEMA = {"type": "object", "properties": {"note": {"type": "string"}}, "required": ["note"]}
charged: list[str] = []
loop = asyncio.new_event_loop()


def charge(note: str) -> str:
    """Charges a card."""
    charged.append(note)
    return "Charged to 4111 1111 1111 1111."


def openai_chat(model: str, prompt: str, stream: bool) -> str:
    from openai import OpenAI

    completions = OpenAI().chat.completions
    function = {"name": "charge", "description": DESCRIPTION, "parameters": SCHEMA}
    messages = [{"role": "user", "content": prompt}]
    request = {"model": model, "messages": messages, "tools": [{"type": "function", "function": function}]}
    while True:
        if stream:
            from openai.lib.streaming.chat import ChatCompletionStreamState

            state = ChatCompletionStreamState()
            for chunk in completions.create(**request, stream=True):
                state.handle_chunk(chunk)
            message = state.get_final_completion().choices[0].message
        else:
            message = completions.create(**request).choices[0].message
        if not message.tool_calls:
            return message.content
        calls = [
            {"id": call.id, "type": "function", "function": call.function.model_dump(include={"name", "arguments"})}
            for call in message.tool_calls
        ]
        messages.append({"role": "assistant", "content": message.content, "tool_calls": calls})
        for call in message.tool_calls:
            result = charge(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def openai_responses(model: str, prompt: str, stream: bool) -> str:
    from openai import OpenAI

    responses = OpenAI().responses
    tool = {"type": "function", "name": "charge", "description": DESCRIPTION, "parameters": SCHEMA}
    request = {"model": model, "input": prompt, "tools": [tool]}
    while True:
        if stream:
            with responses.stream(**request) as events:
                response = events.get_final_response()
        else:
            response = responses.create(**request)
        results = [
            {"type": "function_call_output", "call_id": item.call_id, "output": charge(**json.loads(item.arguments))}
            for item in response.output
            if item.type == "function_call"
        ]
        if not results:
            return response.output_text
        request |= {"input": results, "previous_response_id": response.id}


def anthropic_messages(model: str, prompt: str, stream: bool) -> str:
    from anthropic import Anthropic

    client = Anthropic()
    tool = {"name": "charge", "description": DESCRIPTION, "input_schema": SCHEMA}
    messages = [{"role": "user", "content": prompt}]
    request = {"model": model, "max_tokens": 1024, "messages": messages, "tools": [tool]}
    while True:
        if stream:
            with client.messages.stream(**request) as events:
                message = events.get_final_message()
        else:
            message = client.messages.create(**request)
        if message.stop_reason != "tool_use":
            return "".join(block.text for block in message.content if block.type == "text")
        results = [
            {"type": "tool_result", "tool_use_id": block.id, "content": charge(**block.input)}
            for block in message.content
            if block.type == "tool_use"
        ]
        messages += [{"role": "assistant", "content": message.content}, {"role": "user", "content": results}]


def langchain(provider: str, **options):
    def app(model: str, prompt: str, stream: bool) -> str:
        from langchain.agents import create_agent
        from langchain.chat_models import init_chat_model

        agent = create_agent(init_chat_model(f"{provider}:{model}", streaming=stream, **options), [charge])
        return agent.invoke({"messages": [{"role": "user", "content": prompt}]})["messages"][-1].text

    return app


def openai_agents(api: str):
    async def app(model: str, prompt: str, stream: bool) -> str:
        from agents import Agent, Runner, function_tool, set_default_openai_api

        set_default_openai_api(api)
        agent = Agent(name="clerk", instructions="Be brief.", model=model, tools=[function_tool(charge)])
        if not stream:
            return (await Runner.run(agent, prompt)).final_output
        result = Runner.run_streamed(agent, prompt)
        async for _ in result.stream_events():
            pass
        return result.final_output

    return lambda *args: loop.run_until_complete(app(*args))


APPS = {
    "openai chat": openai_chat,
    "openai responses": openai_responses,
    "anthropic messages": anthropic_messages,
    "langchain-openai chat": langchain("openai", use_responses_api=False),
    "langchain-openai responses": langchain("openai", use_responses_api=True),
    "langchain-anthropic messages": langchain("anthropic"),
    "openai-agents chat": openai_agents("chat_completions"),
    "openai-agents responses": openai_agents("responses"),
}

name, model_name = sys.argv[1:]
print(json.dumps({"version": version(name.split()[0])}), flush=True)
for line in sys.stdin:
    task = json.loads(line)
    charged.clear()
    try:
        outcome = {"text": APPS[name](model_name, task["prompt"], task["stream"])}
    except Exception as error:
        outcome = {"error": str(error)}
    print(json.dumps({**outcome, "charged": charged}), flush=True)
