"""`onrecord chat --json`: each good line of input gets one `Turn` on stdout, and nothing else is ever there."""

import asyncio
import json
import os
import sys
from collections.abc import Iterable
from typing import TextIO

from pydantic import BaseModel, ConfigDict, ValidationError

from onrecord.cli.complaints import complain, describe
from onrecord.errors import ForeignConversation, InvalidInput, StoreError
from onrecord.facts import Turn
from onrecord.runtime.conversation import Conversation

SHAPES = 'A line is {"say": "..."} or {"click": "<card id>", "option": "<option id>"}.'


class Line(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    say: str | None = None
    click: str | None = None
    option: str | None = None
    turn_id: str | None = None
    reply_to: str | None = None


def claim_stdout() -> TextIO:
    """The real stdout. From now on, whatever else the process or its children print goes to stderr."""
    claimed = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="ascii")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    return claimed


def answer_all(lines: Iterable[bytes], output: TextIO, chat: Conversation, runner: asyncio.Runner) -> bool:
    """Returns whether every line was answered. One that was not is named, and the rest go on."""
    all_answered, shown = True, None
    with output:
        for number, raw in enumerate(lines, 1):
            try:
                text = raw.decode("utf-8-sig").strip()
                if not text:
                    continue
                turn = runner.run(_answer(_parsed(text), chat, shown))
            except (StoreError, ForeignConversation):
                raise  # No later line could fare better.
            except Exception as error:
                not_text = isinstance(error, UnicodeDecodeError) and error.object in raw
                complain(f"line {number}: {'It is not UTF-8 text.' if not_text else describe(error)}")
                all_answered = False
            else:
                shown = turn.id
                print(json.dumps(turn.model_dump(mode="json")), file=output, flush=True)
    return all_answered


def _parsed(text: str) -> Line:
    try:
        return Line.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        key = json.dumps(str(first["loc"][0])[:40]) if first["loc"] else ""
        causes = {
            "json_invalid": f"It is not JSON ({first['msg'].partition(': ')[2].replace('line 1 ', '')}).",
            "model_type": "It is not a JSON object.",
            "extra_forbidden": f"The key {key} is unknown.",
            "string_type": f"{key} must be a string.",
        }
        raise InvalidInput(f"{causes.get(first['type'], first['msg'])} {SHAPES}") from None


async def _answer(line: Line, chat: Conversation, shown: str | None) -> Turn:
    match line:
        case Line(say=str(text), click=None, option=None):
            return await chat.say(text, turn_id=line.turn_id, reply_to=line.reply_to or shown)
        case Line(say=None, click=str(card_id), option=str(option_id)):
            return await chat.click(card_id, option_id, turn_id=line.turn_id)
        case Line(say=None, click=str()):
            raise InvalidInput(f'"option" is missing. {SHAPES}')
    raise InvalidInput(f'It needs either "say" or "click". {SHAPES}')
