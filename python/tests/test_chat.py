"""Conversations are read as `framemill export` reads them, whose tests have the same table."""

import json

import pytest
from helpers import ROOT

from framemill._chat import conversation_of


@pytest.mark.parametrize(
    "form", json.loads((ROOT / "integration-tests/src/test/resources/conversations.json").read_text())
)
def test_each_form_of_a_row_gives_its_turns(form):
    messages, images = conversation_of({"id": "a", "annotation": form["row"], "root": "/set"}, 1)
    texts = ("".join(part.get("text", f"<{part['type']}>") for part in turn["content"]) for turn in messages)
    assert " | ".join(f"{turn['role']}: {text}" for turn, text in zip(messages, texts, strict=True)) == form["turns"]
    assert images == ["/set/p.jpg"] * form["turns"].count("<image>")
