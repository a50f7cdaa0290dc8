"""A model may reword the reply, and nothing that it writes is shown unchecked."""

import asyncio
import json

import pytest
from pydantic_ai import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from onrecord import Act, Chunk, DefinitionError, Question
from onrecord.flow import Flow, Stage
from onrecord.language.narrator import Narrator

TOO_MUCH = Act("pay_back", "R-41", {"amount": 200})
REFUSAL = "I can't pay back 200 on rental R-41. At most 90 can be paid back."
KINDER = "Sorry, I can't pay back 200 on rental R-41: at most 90 can be paid back."
CLOSING = "Is there anything else I can do for you?"


class Script:
    """A model that answers with `text`, three characters at a time when it streams, and then raises `error`."""

    def __init__(self, text, error=None):
        self.text, self.error, self.prompts = text, error, []
        self.model = FunctionModel(self.answer, stream_function=self.stream)

    def answer(self, messages, info):
        self.prompts.append((messages[0].instructions, json.loads(messages[0].parts[0].content)))
        if self.error:
            raise self.error
        return ModelResponse([TextPart(self.text)])

    async def stream(self, messages, info):
        for start in range(0, len(self.text), 3):
            yield self.text[start : start + 3]
        if self.error:
            raise self.error


@pytest.fixture
def narrated(hire, make_app):
    def narrated(narrator, **settings):
        narrator = narrator.model if isinstance(narrator, Script) else narrator
        return make_app(hire.rentals, db=hire.db, narrator=narrator, **settings).conversation(
            "c", user="mina"
        )

    return narrated


async def test_prose_that_passes_is_used_and_stored(narrated):
    chat = narrated(Script(f"1: {KINDER}\n2: Can I help with anything else?"))
    turn = await chat.submit(TOO_MUCH, turn_id="t1")
    assert (turn.text, turn.model_calls) == (f"{KINDER} Can I help with anything else?", 1)
    assert (turn.narration.template, turn.narration.blocked) == (f"{REFUSAL} {CLOSING}", ())
    assert await chat.submit(TOO_MUCH, turn_id="t1") == turn


@pytest.mark.parametrize(
    ("prose", "reason"),
    [
        ("Your refund of 200 on rental R-41 is on its way.", "unbacked_claim"),
        ("I can't pay back 200 on rental R-41. At most 95 can be paid back.", "unknown_value"),
        ("Thanks for getting in touch.", "left_unsaid"),
        (f"{KINDER} Shall I pay back 90?", "other_question"),
        (f"{KINDER}\x1b[2J", "malformed"),
        ("I can't pay back 200 on rental R-41: at least 90 can be paid back.", "left_unsaid"),
        (f"{REFUSAL} Helmets are free.", "added_sentence"),
    ],
)
async def test_a_passage_that_fails_keeps_its_template_and_the_turn_says_so(narrated, prose, reason):
    turn = await narrated(Script(f"1: {prose}\n2: Anything else?")).submit(TOO_MUCH)
    assert (turn.text, turn.narration.blocked) == (f"{REFUSAL} Anything else?", (reason,))


@pytest.mark.parametrize(
    "text", ["1: Your refund of 200 is on its way.", "Your refund of 200 is on its way."]
)
async def test_c16_no_part_of_a_streamed_false_claim_gets_out(narrated, text):
    heard = []
    turn = await narrated(Script(text)).submit(TOO_MUCH, on_text=heard.append)
    assert heard == ["I can't pay back 200 on rental R-41.", "At most 90 can be paid back.", CLOSING]
    assert turn.text == " ".join(heard)


async def test_a_checked_sentence_goes_out_while_the_model_is_still_writing(narrated):
    first_heard = asyncio.Event()

    async def stream(messages, info):
        yield f"1: {KINDER}\n2: Any"
        await first_heard.wait()
        yield "thing else?"

    turn = await narrated(FunctionModel(stream_function=stream)).submit(
        TOO_MUCH, on_text=lambda _: first_heard.set()
    )
    assert turn.text == f"{KINDER} Anything else?"


async def test_a_line_that_a_failure_cuts_short_is_not_used(narrated):
    turn = await narrated(Script(f"1: {KINDER}\n2: Anything else?", ConnectionError())).submit(
        TOO_MUCH, on_text=lambda _: None
    )
    assert (turn.text, turn.narration.blocked) == (f"{KINDER} {CLOSING}", ("missing",))


async def test_a_slow_model_gives_way_to_the_template(narrated):
    async def slow(messages, info):
        await asyncio.sleep(5)

    turn = await narrated(Narrator(FunctionModel(slow), timeout=0.02)).submit(TOO_MUCH)
    assert turn.text == f"{REFUSAL} {CLOSING}"


async def test_cards_receipts_and_verbatim_text_are_never_the_models(hire, narrated):
    script = Script("\n".join(f"{number}: Anything else?" for number in (1, 2, 3)))
    stages = [
        Stage("terms", verbatim="Deposits earn no interest.", next="pay"),
        Stage("pay", commit="pay_back"),
    ]
    chat = narrated(script, flow=Flow("pay", stages))
    asked = await chat.submit(Act("pay_back", "R-41", {"amount": 35}))
    assert (asked.text.startswith("Deposits earn no interest."), asked.model_calls) == (True, 0)
    assert asked.text.endswith(asked.cards[0].question)
    assert (
        await chat.click(asked.cards[0].id, "confirm")
    ).text == "Paid back 35 on rental R-41. Anything else?"


async def test_records_and_documents_are_never_paraphrased(narrated):
    script = Script("1: Rental R-41 is back.\n2: Locks are not included.\n3: Locks are not included.")
    chat = narrated(script, knowledge=lambda question: [Chunk("Locks are included.", "faq")])
    turn = await chat.submit(Question(target="R-41"), Question("knowledge", words="Locks?"))
    assert turn.text == turn.narration.template


async def test_the_model_gets_the_tone_and_the_flows_postures(narrated):
    script = Script("")
    flow = Flow("care", [Stage("listen", say="Be patient.", collect=["mood"])])
    await narrated(Narrator(script.model, tone="breezy"), flow=flow).submit(TOO_MUCH)
    [(instructions, data)] = script.prompts
    assert (instructions.endswith("Tone: breezy"), data["guidance"]) == (True, ["Be patient."])


async def test_a_wrong_model_name_fails_before_anything_is_written(hire, narrated):
    with pytest.raises(DefinitionError, match="nonesuch"):
        await narrated("nonesuch").submit(Act("set_days", "R-41", {"days": 9}))
    assert (await hire.get("R-41")).days == 3


async def test_without_a_narrator_the_template_streams_too(chat):
    heard = []
    assert (await chat.submit(TOO_MUCH, on_text=heard.append)).text == " ".join(heard)
    assert len(heard) == 3


async def codes(chat, prose):
    return [problem.code for problem in (await chat.check_reply(prose)).problems]


async def test_t19_calling_an_unchanged_act_impossible_is_a_false_denial(chat):
    await chat.submit(Act("set_days", "R-41", {"days": 3}))
    assert await codes(chat, "I can't do that") == ["false_denial"]


async def test_t30_a_waiting_act_is_neither_done_nor_refused(chat):
    await chat.say("Pay back 35 on R-41")
    assert await codes(chat, "I've paid back 35") == ["unbacked_claim"]
    assert await codes(chat, "I can't pay that back") == ["false_denial"]
    assert await codes(chat, "I haven't paid it yet; shall I?") == []


async def test_t31_a_receipt_backs_only_what_it_holds(chat):
    await chat.click((await chat.say("Pay back 35 on R-41")).cards[0].id, "confirm")
    assert await codes(chat, "Paid back 35.00") == []
    assert await codes(chat, "Paid back 53") == ["unknown_value"]
    assert await codes(chat, "I'll text you when it lands") == ["unbacked_claim"]


async def test_c17_a_claim_with_no_act_behind_it_fails_and_an_offer_passes(chat):
    assert await codes(chat, "I've changed your address") == ["unbacked_claim"]
    assert await codes(chat, "Changing it now") == ["unbacked_claim"]
    assert await codes(chat, "Shall I change your address?") == []
