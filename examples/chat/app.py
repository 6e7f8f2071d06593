"""A chat app as Streamlit's tutorial builds one, with a tool. It knows nothing of Greenroom."""

import json
from collections.abc import Iterator
from typing import Any

import streamlit as st
from openai import APIError, OpenAI

Message = dict[str, Any]

STOCK = {"lamp": 7, "desk": 0}
TOOL = {
    "type": "function",
    "name": "count_stock",
    "description": "How many of a product the shop has",
    "parameters": {
        "type": "object",
        "properties": {"product": {"type": "string"}},
        "required": ["product"],
    },
}


def answer(history: list[Message]) -> Iterator[str]:
    """Streams the model's text, and runs its tool calls until it makes no more."""
    calls = []
    for event in OpenAI().responses.create(model="gpt-5-mini", input=history, tools=[TOOL], stream=True):
        if event.type == "response.output_text.delta":
            yield event.delta
        elif event.type == "response.output_item.done" and event.item.type == "function_call":
            calls.append(event.item)
    for call in calls:
        count = STOCK.get(json.loads(call.arguments)["product"], 0)
        result = {"type": "function_call_output", "call_id": call.call_id, "output": json.dumps({"count": count})}
        history = [*history, call.model_dump(exclude_none=True), result]
    if calls:
        yield from answer(history)


st.title("Shop assistant")
messages: list[Message] = st.session_state.setdefault("messages", [])
for message in messages:
    st.chat_message(message["role"]).markdown(message["content"])

if prompt := st.chat_input("Ask about the shop"):
    messages.append({"role": "user", "content": prompt})
    st.chat_message("user").markdown(prompt)
    try:
        text = st.chat_message("assistant").write_stream(answer(messages))
        messages.append({"role": "assistant", "content": text})
    except APIError:
        st.error("The assistant is not available. Try again later.")
