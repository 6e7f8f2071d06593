"""Pydantic AI, over each protocol."""

import app
import pytest
from pydantic_ai import (
    Agent,
    BinaryContent,
    CallDeferred,
    DeferredToolRequests,
    DeferredToolResults,
    ModelHTTPError,
    ModelMessagesTypeAdapter,
    ModelRetry,
    NativeOutput,
    PromptedOutput,
    ToolOutput,
)
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel

PHOTO = BinaryContent(app.PNG, media_type="image/png")
POSTER = "Make a poster from this photo"
pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(
    scope="module",
    params=[OpenAIChatModel, OpenAIResponsesModel, AnthropicModel, GoogleModel],
)
async def models(request):
    profile = {"supports_json_schema_output": True}
    agent, vision = [
        request.param(name, profile=profile) for name in (app.AGENT, app.VISION)
    ]
    assert agent.base_url.startswith("http://127.0.0.1:")
    return agent, vision


async def test_text(models):
    assert (await Agent(models[0]).run("Hello")).output == app.GREETING


async def test_streamed_tool_loop_and_a_later_message(models):
    agent = Agent(models[0], tools=[app.weather, app.hotel], instructions="Plan trips.")
    async with agent.run_stream(app.TRIP) as run:
        assert await run.get_output() == app.OFFER
    later = await agent.run(app.CONSENT, message_history=run.all_messages())
    assert later.output == app.BOOKED


@pytest.mark.parametrize("encoding", [ToolOutput, NativeOutput, PromptedOutput])
async def test_structured_output(models, encoding):
    agent = Agent(models[1], output_type=encoding(app.Sight))
    assert (await agent.run(["Look", PHOTO])).output == app.SIGHT


async def test_a_deferred_run_resumes_twice_with_one_picture(models):
    ordered = []

    async def analyze_visuals(question: str) -> app.Sight:
        return (
            await Agent(models[1], output_type=app.Sight).run([question, PHOTO])
        ).output

    def generate_image(prompt: str):
        ordered.append(prompt)
        raise CallDeferred

    tools = [analyze_visuals, generate_image]
    agent = Agent(models[0], tools=tools, output_type=[str, DeferredToolRequests])
    waiting = await agent.run([POSTER, PHOTO])
    [call] = waiting.output.calls
    for _ in range(2):
        resumed = await agent.run(
            message_history=ModelMessagesTypeAdapter.validate_json(
                waiting.all_messages_json()
            ),
            deferred_tool_results=DeferredToolResults(
                calls={call.tool_call_id: {"asset": 7}}
            ),
        )
        assert resumed.output == "Your poster is ready: a red bicycle"
    assert ordered == ["a red bicycle"]


async def test_a_picture_from_a_tool(models):
    def screenshot() -> BinaryContent:
        return PHOTO

    run = await Agent(models[0], tools=[screenshot]).run("What is on my screen?")
    assert run.output == "A green square"


async def test_a_tool_that_asks_for_a_retry(models):
    def analyze_visuals(question: str):
        raise ModelRetry("too dark")

    run = await Agent(models[0], tools=[analyze_visuals]).run(POSTER)
    assert run.output == "I could not see the photo"


async def test_a_miss(models):
    with pytest.raises(ModelHTTPError, match="400.*no dialogue"):
        await Agent(models[0]).run("Summarise Othello")
