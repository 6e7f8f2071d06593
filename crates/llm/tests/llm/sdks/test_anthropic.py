"""The `anthropic` package, with every reply held to its own types."""

import base64
import json

import anthropic
import app
import pytest

client = anthropic.Anthropic(_strict_response_validation=True)
assert client.base_url.host == "127.0.0.1"
streamed_or_not = pytest.mark.parametrize("stream", [False, True])


def user(content):
    return {"role": "user", "content": content}


def ask(stream, messages, **request):
    request = {"model": app.AGENT, "max_tokens": 100, "messages": messages, **request}
    if not stream:
        return client.messages.create(**request)
    with client.messages.stream(**request) as events:
        return events.get_final_message()


@streamed_or_not
def test_text(stream):
    thinking, text = ask(stream, [user("Hello")]).content
    assert (thinking.thinking, text.text) == (app.REASONING, app.GREETING)
    assert thinking.signature


@streamed_or_not
def test_tool_loop(stream):
    tools = [{"name": name, "input_schema": it} for name, it in app.SCHEMAS.items()]
    reply = ask(stream, [user(app.TRIP)], tools=tools)
    assert reply.stop_reason == "tool_use"
    results = [
        {
            "type": "tool_result",
            "tool_use_id": block.id,
            "content": json.dumps(app.TOOLS[block.name](**block.input)),
        }
        for block in reply.content
        if block.type == "tool_use"
    ]
    messages = [
        user(app.TRIP),
        {"role": "assistant", "content": reply.content},
        user(results),
    ]
    reply = ask(stream, messages, tools=tools)
    assert (reply.content[0].text, reply.stop_reason) == (app.OFFER, "end_turn")


SOURCE = {
    "type": "base64",
    "media_type": "image/png",
    "data": base64.b64encode(app.PNG).decode(),
}
PICTURE = {"content": [{"type": "image", "source": SOURCE}]}
FAILURE = {"content": "timeout", "is_error": True}


@pytest.mark.parametrize(
    ("question", "tool", "result", "answer"),
    [
        ("What is on my screen?", "screenshot", PICTURE, "A green square"),
        (
            "Make a poster from this photo",
            "analyze_visuals",
            FAILURE,
            "I could not see the photo",
        ),
    ],
)
def test_a_picture_or_an_error_from_a_tool(question, tool, result, answer):
    tools = [{"name": tool, "input_schema": {"type": "object"}}]
    [call] = ask(True, [user(question)], tools=tools).content
    result = {"type": "tool_result", "tool_use_id": call.id, **result}
    messages = [
        user(question),
        {"role": "assistant", "content": [call]},
        user([result]),
    ]
    assert ask(True, messages, tools=tools).content[0].text == answer


def test_structured_output():
    reply = client.messages.parse(
        model=app.VISION,
        max_tokens=100,
        messages=[user("Look")],
        output_format=app.Sight,
    )
    assert reply.parsed_output == app.SIGHT
    tools = [{"name": "record", "input_schema": app.Sight.model_json_schema()}]
    forced = {"type": "tool", "name": "record"}
    reply = ask(True, [user("Look")], model=app.VISION, tools=tools, tool_choice=forced)
    assert reply.content[0].input == app.SIGHT.model_dump()


def test_models_and_token_counts():
    assert app.AGENT in [model.id for model in client.models.list()]
    assert (
        client.messages.count_tokens(
            model=app.AGENT, messages=[user("Hi")]
        ).input_tokens
        > 0
    )


def test_errors():
    with pytest.raises(anthropic.RateLimitError, match="Slow down"):
        ask(True, [user("Are you busy?")])
    with pytest.raises(anthropic.BadRequestError, match="no dialogue"):
        ask(False, [user("Summarise Othello")])
