"""The `google-genai` package."""

import app
import pytest
from google import genai
from google.genai import errors, types

client = genai.Client()
assert client._api_client._http_options.base_url.startswith("http://127.0.0.1:")
streamed_or_not = pytest.mark.parametrize("stream", [False, True])


def say(chat, stream, text):
    replies = chat.send_message_stream(text) if stream else [chat.send_message(text)]
    parts = [part for reply in replies for part in reply.parts]
    return "".join(part.text for part in parts if part.text and not part.thought)


@streamed_or_not
def test_text_beside_a_photo(stream):
    photo = types.Part.from_bytes(data=app.PNG, mime_type="image/png")
    assert (
        say(client.chats.create(model=app.AGENT), stream, [photo, "Hello"])
        == app.GREETING
    )


@streamed_or_not
def test_automatic_tool_loop_and_a_later_message(stream):
    chat = client.chats.create(
        model=app.AGENT, config={"tools": [app.weather, app.hotel]}
    )
    assert say(chat, stream, app.TRIP) == app.OFFER
    assert say(chat, stream, app.CONSENT) == app.BOOKED


def test_a_tool_that_raises():
    def analyze_visuals(question: str) -> dict:
        """Looks at the photo."""
        raise TimeoutError("too slow")

    chat = client.chats.create(model=app.AGENT, config={"tools": [analyze_visuals]})
    assert (
        say(chat, False, "Make a poster from this photo") == "I could not see the photo"
    )


def test_structured_output():
    config = {"response_mime_type": "application/json", "response_schema": app.Sight}
    reply = client.models.generate_content(
        model=app.VISION, contents="Look", config=config
    )
    assert reply.parsed == app.SIGHT


def test_a_picture():
    reply = client.models.generate_content(model=app.IMAGE, contents="a cat")
    assert reply.parts[0].inline_data.data == app.PNG


def test_embeddings_models_and_token_counts():
    config = {"output_dimensionality": 8}
    reply = client.models.embed_content(
        model=app.EMBEDDING, contents=["a", "b"], config=config
    )
    assert [len(it.values) for it in reply.embeddings] == [8, 8]
    assert f"models/{app.AGENT}" in [model.name for model in client.models.list()]
    assert client.models.count_tokens(model=app.AGENT, contents="Hi").total_tokens > 0


def test_errors():
    with pytest.raises(errors.ClientError, match="429 RESOURCE_EXHAUSTED"):
        client.models.generate_content(model=app.AGENT, contents="Are you busy?")
    with pytest.raises(errors.ClientError, match="400 INVALID_ARGUMENT.*no dialogue"):
        client.models.generate_content(model=app.AGENT, contents="Summarise Othello")
