"""A model that answers what a test tells it to, and keeps what it was sent."""

import json

from pydantic_ai import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel


def move(kind, name=None, target=None, /, words=None, **values):
    """Without `words`, the move claims the whole message. Write `address__city` for a part."""
    pairs = [
        {"name": key.replace("__", "."), "value": item}
        for key, value in values.items()
        for item in (value if isinstance(value, list) else [value])
    ]
    return {"words": words, "kind": kind, "name": name, "target": target, "values": pairs}


def answer(text, *moves):
    return json.dumps({"moves": [each | {"words": each["words"] or text} for each in moves]})


class Scripted:
    def __init__(self):
        self.answer, self.instructions, self.data = "", [], []
        self.model = FunctionModel(self._respond)

    async def _respond(self, messages, info):
        self.instructions.append(info.instructions)
        self.data.append(messages[-1].parts[-1].content)
        return ModelResponse([TextPart(self.answer)])

    @property
    def seen(self):
        return json.loads(self.data[-1])

    def reading_for(self, chat):
        """A function that says some words, which the model reads as the given moves."""

        async def say(text, *moves):
            self.answer = answer(text, *moves)
            return await chat.say(text)

        return say


def proposed(turn):
    return {change.field: change.after for card in turn.cards for change in card.changes}
