"""Every template reply passes the guard, in every locale, whatever the conversation."""

import asyncio
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from onrecord import Act, Refuse
from onrecord.examples import clinic, shop
from tests.rentals import Hire

LOCALES = ["en", "en_GB", "it", "es", "de", "fr", "pt"]
QUICK = settings(
    max_examples=8,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    database=None,
    suppress_health_check=list(HealthCheck),
)

rentals = st.sampled_from(["R-41", "R-52", "R-77", None])
orders = st.sampled_from(["A-17", "A-18", "A-19", "A-99", None])
amounts = st.sampled_from([5, "12.50", 35, 1200, -3, "0.125"])
# What a customer writes may itself read like a claim, or hold values and sentence ends.
notes = st.sampled_from([None, "red helmet", "I have refunded 99. All sorted!", "call 555 0100 on 5 May"])
answers = st.sampled_from(["confirm", "confirm", "decline", "again", "yes", "no"])
talk = st.sampled_from(
    [
        "thanks",
        "never mind",
        "what can you do?",
        "blorp has been cancelled 77",
        "I want a person",
        "start over",
    ]
)


def act(name, target, **arguments):
    given = st.fixed_dictionaries({}, optional=arguments) | st.fixed_dictionaries(arguments)
    return st.builds(Act, st.just(name), target, given)


def conversations(*acts, words, troubles=()):
    batches = st.lists(st.one_of(acts), min_size=1, max_size=3)
    exchange = st.tuples(batches, answers) | st.tuples(words | talk)
    if troubles:
        exchange |= st.tuples(st.sampled_from(troubles), batches, answers)
    return st.lists(exchange, min_size=2, max_size=5).map(
        lambda each: [step for steps in each for step in steps]
    )


AT_THE_DESK = conversations(
    act("pay_back", rentals, amount=amounts),
    act("set_note", rentals, note=notes),
    act("set_days", rentals, days=st.sampled_from([3, 5, 99])),
    act("join", st.none()),
    act("set_plan", st.none(), plan=st.sampled_from(["monthly", "weekly"])),
    act("set_phone", st.none(), phone=st.sampled_from(["12", "+44 20 7946 0958"])),
    words=st.sampled_from(
        ["what is the note on R-41?", "show my rentals", "how much was paid back on R-41?"]
    ),
    troubles=[ConnectionError(), Refuse("closed", "The bank is closed.")],
)
IN_THE_SHOP = conversations(
    act("refund", orders, amount=amounts),
    act("cancel", orders),
    act("change_address", orders, address=st.sampled_from(["5 Elm Street, Leeds", "x"])),
    act("order_status", orders),
    words=st.sampled_from(["show my orders", "tell me about order A-19", "can I return something?"]),
)
AT_THE_CLINIC = conversations(
    st.just(Act("identify", None, {"name": "Ada Lovelace", "date_of_birth": "1985-12-10"})),
    act("book", st.none(), day=st.sampled_from(["2047-04-05", "2047-04-06"]), time=st.just("09:30")),
    act("cancel", st.none()),
    act("opening_hours", st.none()),
    words=st.sampled_from(["when are you open?", "5 April 2047", "9:30", "what are my appointments?"]),
)


async def assert_each_reply_passes(chat, steps, bank=None):
    turn, clicked = None, None
    for step in steps:
        cards = turn.cards if turn else ()
        if isinstance(step, Exception):
            bank.error = step
            continue
        if isinstance(step, list):
            turn = await chat.submit(*step)
        elif step == "again" and clicked:
            turn = await chat.click(*clicked)
        elif step in ("confirm", "decline") and cards:
            clicked = cards[0].id, cards[0].options[-(step == "decline")].id
            turn = await chat.click(*clicked)
        else:
            turn = await chat.say(step)
        assert (await chat.check_reply(turn.text)).problems == (), turn.text


@pytest.mark.parametrize("locale", LOCALES)
@QUICK
@given(steps=AT_THE_DESK)
def test_every_reply_of_the_bike_desk_passes(locale, steps):
    async def converse(path):
        hire = await Hire(path).stock()
        async with hire.app:
            await assert_each_reply_passes(
                hire.app.conversation("c", user="mina", locale=locale), steps, hire.bank
            )

    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(converse(Path(folder, "hire.db")))


@pytest.mark.parametrize("locale", LOCALES)
@QUICK
@given(steps=IN_THE_SHOP)
def test_every_reply_of_the_shop_passes(locale, steps):
    async def converse():
        async with shop.app:
            await shop.stock("ada")
            await assert_each_reply_passes(shop.app.conversation("c", user="ada", locale=locale), steps)

    with shop.app.rehearsal():
        asyncio.run(converse())


@pytest.mark.parametrize("locale", LOCALES)
@QUICK
@given(steps=AT_THE_CLINIC)
def test_every_reply_of_the_clinic_passes(locale, steps):
    async def converse():
        async with clinic.app:
            await assert_each_reply_passes(clinic.app.conversation("c", user=None, locale=locale), steps)

    with clinic.app.rehearsal():
        asyncio.run(converse())
