"""What people say about the conversation itself."""

from datetime import UTC, date, datetime, time
from typing import Annotated

from pydantic import Field

from onrecord import Act, Correction, Inform, Question, Remark, Unclear, Withdrawal
from tests.rentals import fact, kinds
from tests.turn.test_steering import CITY_BIKE, Shop

PAY = Act("pay_back", "R-41", {"amount": 5})


async def test_the_last_reply_is_said_again_word_for_word(chat):
    first = await chat.submit(Question(target="R-52", fields=["days"]), PAY)
    again = await chat.submit(Remark("repeat"))
    assert (again.text, again.cards) == (first.text, first.cards)


async def test_a_question_that_has_expired_is_not_said_again(hire, chat):
    await chat.submit(PAY)
    hire.clock.advance(minutes=20)
    assert "Shall I" not in (await chat.submit(Remark("repeat"))).text


async def test_why_gives_the_reason_and_asks_again(hire, chat):
    @hire.app.tool
    def call_back(phone: Annotated[str, Field(description="We ring it once, and then forget it.")]): ...

    await chat.submit(Act("pay_back", "R-41"))
    assert (await chat.submit(Remark("why"))).text == (
        "I need the amount to pay back part of a rental's deposit. How much should it be?"
    )
    await chat.submit(Act("call_back"))
    assert "We ring it once" in fact(await chat.submit(Remark("why")), "knowledge").text


async def test_a_required_value_cannot_be_skipped(chat):
    await chat.submit(Act("pay_back", "R-41"))
    turn = await chat.submit(Remark("skip"))
    assert (fact(turn, "act_refused").code, fact(turn, "value_needed").arguments) == (
        "cannot_skip",
        ["amount"],
    )


async def test_a_skipped_optional_value_takes_its_default_on_a_card(hire, chat):
    @hire.app.tool(confirm=False)
    def order_locks(count: Annotated[int, Field(le=3)] = 1): ...

    await chat.submit(Act("order_locks", None, {"count": 9}))
    assert "count: 1" in (await chat.submit(Remark("skip"))).cards[0].question


async def test_a_skipped_obligation_stays_open_but_the_next_is_asked(chat):
    await chat.click((await chat.submit(Act("join"))).cards[0].id, "confirm")
    turn = await chat.submit(Remark("skip"))
    assert kinds(turn) == ["obligation_open"] * 2
    assert turn.text.endswith("What is your phone number?")


async def test_back_returns_to_the_interrupted_act(chat):
    [card] = (await chat.submit(PAY)).cards
    await chat.submit(Act("set_note", "R-52"))
    assert (await chat.submit(Remark("back"))).asked == (card.id,)


async def test_starting_over_drops_what_has_not_run(hire, chat):
    [card] = (await chat.submit(Act("set_days", "R-52", {"days": 4}), PAY)).cards
    assert (await chat.submit(Remark("start_over"))).cards == ()
    assert fact(await chat.click(card.id, "confirm"), "act_refused").code == "card_stale"
    assert (await hire.get("R-52")).days == 4


async def test_starting_over_forgets_the_slots_but_never_renews_a_commit(make_app):
    shop = Shop(make_app)
    await shop.at_pay()
    assert (await shop.chat.submit(Remark("start_over"))).text.endswith("Which bike: city or racing?")
    await shop.chat.click((await shop.chat.submit(Inform(CITY_BIKE))).cards[0].id, "confirm")
    await shop.chat.submit(Remark("start_over"))
    assert ((await shop.chat.submit(Inform(CITY_BIKE), Act("charge"))).cards, len(shop.charged)) == ((), 1)


async def test_three_misses_in_a_row_hand_off_if_there_is_somebody(hire, chat):
    async def statuses(*moves):
        return [(await chat.submit(move)).status for move in moves]

    miss = Unclear("frob")
    assert set(await statuses(miss, miss, miss)) == {"active"}
    hire.app.on_handoff(lambda: None)
    assert await statuses(miss, miss, Question("records"), miss, miss, miss) == ["active"] * 5 + [
        "handed_off"
    ]


async def test_an_unsure_reading_gets_a_card_even_where_none_is_needed(hire, chat):
    turn = await chat.submit(Act("set_days", "R-41", wants_card=True))
    turn = await chat.submit(Correction({"days": 9}))
    assert (len(turn.cards), (await hire.get("R-41")).days) == (1, 3)


async def test_a_moment_can_be_given_and_corrected_in_halves(hire):
    booked = []

    @hire.app.tool
    def pick_up(when: datetime):
        booked.append(when)

    chat = hire.app.conversation("c", user="mina", timezone="Europe/Rome")
    assert (await chat.submit(Act("pick_up", None, {"when": date(2027, 4, 2)}))).text.endswith(
        "At what time?"
    )
    await chat.submit(Correction({"when": time(10)}))
    [card] = (await chat.submit(Correction({"when": date(2027, 4, 3)}))).cards
    await chat.click(card.id, "confirm")
    assert booked == [datetime(2027, 4, 3, 8, tzinfo=UTC)]


async def test_never_mind_lets_the_flows_question_rest(make_app):
    shop = Shop(make_app)
    await shop.at_pick()
    assert "?" not in (await shop.chat.submit(Withdrawal())).text


async def test_taking_back_what_is_done_does_not_deny_it(chat):
    await chat.submit(Act("set_days", "R-41", {"days": 9}))
    assert (await chat.submit(Withdrawal())).text.startswith("That is already done")
