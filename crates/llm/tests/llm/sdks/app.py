"""The app's side of the dialogues: its models, its tools and what it expects."""

from pathlib import Path

from pydantic import BaseModel

AGENT = "e2e-mock-agent-1"
VISION = "e2e-mock-vision-1"
IMAGE = "e2e-mock-image-1"
AUDIO = "e2e-mock-audio-1"
EMBEDDING = "e2e-mock-embedding-1"

GREETING = 'Hello there, 你好 👋 "friend"\nHow can I help?'
REASONING = "A greeting needs no tools."
TRIP = "Plan 3 days in 北京"
OFFER = "Sunny in 北京, at Inn for 3. Book it?"
CONSENT = "Yes, for Ada"
BOOKED = "Booked 北京 for Ada"
PNG = (Path(__file__).parents[3] / "src/media/picture.png").read_bytes()


class Sight(BaseModel):
    summary: str
    objects: int


SIGHT = Sight(summary="a red bicycle", objects=1)


def weather(city: str) -> str:
    """The forecast."""
    return "Sunny"


def hotel(city: str, nights: int) -> dict:
    """A place to stay."""
    assert isinstance(nights, int)
    return {"name": f"Inn for {nights}"}


TOOLS = {"weather": weather, "hotel": hotel}
SCHEMAS = {
    "weather": {"type": "object", "properties": {"city": {"type": "string"}}},
    "hotel": {"type": "object", "properties": {"nights": {"type": "integer"}}},
}
