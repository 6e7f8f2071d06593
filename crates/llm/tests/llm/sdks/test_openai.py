"""The `openai` package, with every reply held to its own types."""

import base64
import io
import json
import wave
from urllib.request import urlopen

import app
import openai
import pytest

client = openai.OpenAI(_strict_response_validation=True)
assert client.base_url.host == "127.0.0.1"
streamed_or_not = pytest.mark.parametrize("stream", [False, True])


def user(text):
    return {"role": "user", "content": text}


def run(name, arguments):
    return json.dumps(app.TOOLS[name](**json.loads(arguments)))


def chat(stream, **request):
    if not stream:
        return client.chat.completions.create(**request)
    usage = {"include_usage": True}
    with client.chat.completions.stream(**request, stream_options=usage) as events:
        return events.get_final_completion()


def respond(stream, **request):
    if not stream:
        return client.responses.create(**request)
    with client.responses.stream(**request) as events:
        seen = list(events)
        response = events.get_final_response()
    assert [event.sequence_number for event in seen] == list(range(len(seen)))
    deltas = [it.delta for it in seen if it.type == "response.output_text.delta"]
    assert "".join(deltas) == response.output_text
    return response


@streamed_or_not
def test_chat_text(stream):
    reply = chat(stream, model=app.AGENT, messages=[user("Hello")])
    assert reply.choices[0].message.content == app.GREETING
    assert reply.choices[0].message.reasoning_content == app.REASONING
    assert reply.usage.total_tokens > 0


@streamed_or_not
def test_chat_tool_loop(stream):
    tools = [
        {"type": "function", "function": {"name": name, "parameters": schema}}
        for name, schema in app.SCHEMAS.items()
    ]
    messages = [user(app.TRIP)]
    choice = chat(stream, model=app.AGENT, messages=messages, tools=tools).choices[0]
    assert choice.finish_reason == "tool_calls"
    messages.append(choice.message)
    for call in reversed(choice.message.tool_calls):
        assert len(call.id) <= 40
        result = run(call.function.name, call.function.arguments)
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    reply = chat(stream, model=app.AGENT, messages=messages, tools=tools)
    assert reply.choices[0].message.content == app.OFFER


@streamed_or_not
def test_responses_text(stream):
    response = respond(stream, model=app.AGENT, input="Hello")
    assert response.output_text == app.GREETING
    assert response.output[0].summary[0].text == app.REASONING


@streamed_or_not
def test_responses_with_only_the_previous_id(stream):
    tools = [
        {"type": "function", "name": name, "parameters": schema}
        for name, schema in app.SCHEMAS.items()
    ]
    first = respond(stream, model=app.AGENT, input=app.TRIP, tools=tools)
    results = [
        {
            "type": "function_call_output",
            "call_id": item.call_id,
            "output": run(item.name, item.arguments),
        }
        for item in first.output
        if item.type == "function_call"
    ]
    offer = respond(
        stream, model=app.AGENT, input=results, previous_response_id=first.id
    )
    assert offer.output_text == app.OFFER
    last = respond(
        stream, model=app.AGENT, input=app.CONSENT, previous_response_id=offer.id
    )
    assert last.output_text == app.BOOKED


def test_structured_output():
    reply = client.chat.completions.parse(
        model=app.VISION, messages=[user("Look")], response_format=app.Sight
    )
    assert reply.choices[0].message.parsed == app.SIGHT
    response = client.responses.parse(
        model=app.VISION, input="Look", text_format=app.Sight
    )
    assert response.output_parsed == app.SIGHT


def test_images():
    made = client.images.generate(model=app.IMAGE, prompt="a cat", n=2)
    edited = client.images.edit(
        model=app.IMAGE, prompt="42", image=("a.png", app.PNG), n=1
    )
    events = list(client.images.generate(model=app.IMAGE, prompt="a cat", stream=True))
    pictures = made.data + edited.data + events
    assert [base64.b64decode(it.b64_json) for it in pictures] == [app.PNG] * 4
    linked = client.images.generate(
        model=app.IMAGE, prompt="a cat", response_format="url"
    )
    assert urlopen(linked.data[0].url).read() == app.PNG
    with pytest.raises(openai.BadRequestError, match="safety system"):
        client.images.generate(model=app.IMAGE, prompt="a forbidden cat")


@pytest.mark.parametrize(
    "texts",
    [
        ["Red bicycle", "a red bicycle for sale", "tax law"],
        ["红色自行车", "出售自行车", "税法"],
    ],
)
def test_embeddings_are_closer_for_shared_words(texts):
    # The package asks for base64, which its own type for an embedding does not admit.
    create = openai.OpenAI().embeddings.create
    query, near, far = [
        it.embedding for it in create(model=app.EMBEDDING, input=texts).data
    ]

    def likeness(other):
        return sum(a * b for a, b in zip(query, other, strict=True))

    assert likeness(query) == pytest.approx(1)
    assert likeness(near) > 0.4
    assert likeness(far) < 0.2
    floats = create(model=app.EMBEDDING, input=texts[0], encoding_format="float")
    assert floats.data[0].embedding == pytest.approx(query)
    assert (
        len(create(model=app.EMBEDDING, input="", dimensions=64).data[0].embedding)
        == 64
    )


def test_audio():
    speech = client.audio.speech.create(
        model=app.AUDIO, voice="alloy", input="Hi", response_format="wav"
    )
    with wave.open(io.BytesIO(speech.content)) as sound:
        assert sound.getnframes() / sound.getframerate() == 0.5

    def transcribe(name, **options):
        file = (name, speech.content)
        return client.audio.transcriptions.create(model=app.AUDIO, file=file, **options)

    assert transcribe("any.wav").text == "This is a test transcript."
    assert (
        transcribe("order.wav", response_format="verbose_json").text
        == "Two coffees, please"
    )
    assert list(transcribe("order.wav", stream=True))[-1].text == "Two coffees, please"


def test_models():
    assert app.AGENT in [model.id for model in client.models.list()]
    assert client.models.retrieve(app.VISION).id == app.VISION


def test_errors():
    with pytest.raises(openai.RateLimitError, match="Slow down"):
        client.responses.create(model=app.AGENT, input="Are you busy?")
    with pytest.raises(openai.BadRequestError, match="no dialogue"):
        client.responses.create(model=app.AGENT, input="Summarise Othello")
