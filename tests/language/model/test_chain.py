"""Models that fail, and the ways to name one."""

import asyncio
import json
import subprocess
import sys

import pytest
from pydantic_ai import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models import test
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.function import FunctionModel

from onrecord.errors import DefinitionError
from onrecord.language.model import ModelInterpreter
from tests.language.model.scripted import answer, move, proposed
from tests.rentals import fact, kinds

TEXT = "pay back 35 on R-41"
GOOD = answer(TEXT, move("act", "pay_back", "R-41", amount="35"))


def answering(part):
    return FunctionModel(
        lambda messages, info: ModelResponse([TextPart(part) if isinstance(part, str) else part])
    )


async def hanging(messages, info):
    await asyncio.Event().wait()


def raising(messages, info):
    raise RuntimeError(f"key sk-secret cannot read {TEXT}")


@pytest.mark.parametrize(
    "model",
    [
        answering(GOOD),
        answering(f"Here you are:\n```json\n{GOOD}\n```"),
        answering(ToolCallPart("reading", GOOD)),
        answering(ToolCallPart("final_result", json.loads(GOOD))),
        test.TestModel(custom_output_text=GOOD),
        test.TestModel(custom_output_args=json.loads(GOOD)),
    ],
)
async def test_a_model_may_answer_with_text_or_a_tool_call(chat_with, model):
    assert proposed(await chat_with(model).say(TEXT)) == {"paid_back": "35"}


@pytest.mark.parametrize(
    "garbage",
    [
        "",
        "I cannot help with that.",
        GOOD[:-10],
        '{"moves": []}',
        '{"moves": [7, null, {"kind": "assent", "words": "pay"}]}',
        '{"moves": ' + "[" * 20_000,
        answer("words that nobody said", move("act", "pay_back", "R-41", amount="35")),
        answer(TEXT, move("act", "drop_tables")),
        answer(TEXT, move("act", "pay_back", "R-77", amount="35")),
    ],
    ids=lambda garbage: garbage[:40],
)
async def test_garbage_is_one_honest_not_understood(chat_with, garbage):
    turn = await chat_with(answering(garbage)).say(TEXT)
    assert (kinds(turn), fact(turn, "not_understood").words, turn.model_calls) == (
        ["not_understood"],
        TEXT,
        1,
    )


@pytest.mark.parametrize("chain", [list, lambda models: FallbackModel(*models)])
async def test_each_failure_falls_to_the_next_model_and_is_counted(chat_with, chain):
    models = [FunctionModel(raising), answering("no"), answering(GOOD), FunctionModel(raising)]
    turn = await chat_with(chain(models)).say(TEXT)
    assert (proposed(turn), turn.model_calls) == ({"paid_back": "35"}, 3)


async def test_a_model_that_hangs_leaves_time_for_the_next(chat_with, scripted):
    scripted.answer = GOOD
    turn = await chat_with(ModelInterpreter([FunctionModel(hanging), scripted.model], timeout=1)).say(TEXT)
    assert (proposed(turn), turn.model_calls) == ({"paid_back": "35"}, 2)


async def test_a_failure_leaves_the_open_card_to_be_answered(say, hire):
    await say(TEXT, move("act", "pay_back", "R-41", amount="35"))
    assert "not_understood" in kinds(await say("mumble"))
    await say("yes")
    assert (await hire.get("R-41")).paid_back == 35


async def test_the_cause_is_logged_without_the_users_text_or_a_key(chat_with, caplog):
    await chat_with([FunctionModel(raising), answering(TEXT)]).say(TEXT)
    assert [record.getMessage().rpartition(": ")[2] for record in caplog.records] == [
        "RuntimeError.",
        "no well-formed move.",
    ]
    assert "sk-secret" not in caplog.text
    assert "R-41" not in caplog.text


async def test_a_models_own_settings_win_over_the_defaults(chat_with):
    seen = []

    def note(messages, info):
        seen.append(info.model_settings["max_tokens"])
        return ModelResponse([TextPart(GOOD)])

    await chat_with(FunctionModel(note, settings={"max_tokens": 99})).say(TEXT)
    assert seen == [99]


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        ("nonsense", "Unknown model"),
        (7, "pydantic-ai model"),
        ([], "empty"),
        ("anthropic:any", "ANTHROPIC_API_KEY"),
    ],
)
async def test_a_model_that_cannot_be_used_is_the_developers_error(monkeypatch, model, advice):
    monkeypatch.setattr("os.environ", {})
    with pytest.raises(DefinitionError, match=advice):
        await ModelInterpreter(model).prepare(None)


def test_a_missing_sdk_names_its_extra():
    code = (
        "import asyncio, sys; sys.modules['openai'] = None; from onrecord import App;"
        "app = App(db='sqlite://', model='openai:any'); asyncio.run(app.interpreter.prepare(app.registry))"
    )
    failed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert 'pip install "onrecord[openai]"' in failed.stderr.splitlines()[-1]
