"""An operation with `confirm=False` runs on a model's word only where code can check every word."""

import pytest
from pydantic import BaseModel

from onrecord import Workflow
from tests.language.model.scripted import move, proposed
from tests.rentals import Club, Rental, kinds

FIVE_DAYS = move("act", "set_days", "R-41", days="5")


@pytest.mark.parametrize(
    "text",
    ["make R-41 5 days", "Hi, could you make rental R-41 five days please?", "Set R-41 to 5 days. Thanks!"],
)
async def test_a_plain_request_runs_at_once(say, hire, text):
    await say(text, FIVE_DAYS)
    assert (await hire.get("R-41")).days == 5


async def test_a_question_may_follow_a_plain_request(say):
    turn = await say(
        "Make R-41 7 days; how long is it now?",
        move("act", "set_days", "R-41", words="Make R-41 7 days", days="7"),
        move("ask_record", "days", words="how long is it now?"),
    )
    assert kinds(turn) == ["operational_outcome", "record", "state_value"]


@pytest.mark.parametrize(
    "text",
    [
        "don't make R-41 5 days",
        "what if I make R-41 5 days?",
        "is R-41 5 days?",
        "R-41 is 5 days",
        "make R-41 5 days if that's free",
        "Make R-41 5 days. Just kidding.",
        "make R-41 5 days, no, 8",
        "keep R-41 5 days longer",
        "change R-41 by 5 days",
        "make R-41 5 weeks",
        "pay back 5 on R-41",
        'my friend said "make R-41 5 days"',
        "make R-52 5 days",
        "make it 5 days",
        "make R-41 5 days 🙄",
    ],
)
@pytest.mark.parametrize("quoted", [None, "5"])
async def test_anything_less_changes_nothing_whatever_the_model_quotes(say, hire, text, quoted):
    turn = await say(text, FIVE_DAYS | {"words": quoted})
    assert (turn.receipts, (await hire.get("R-41")).days) == ((), 3)


async def test_the_model_does_not_decide_unseen_what_it_means(say):
    await say("how long is R-41?", move("ask_record", "days", "R-41"))
    turn = await say("How long is R-52? Make it 5 days", FIVE_DAYS | {"words": "Make it 5 days"})
    assert turn.receipts == ()


async def test_an_id_and_a_value_that_could_change_places_get_a_card(say, hire):
    for number in "57":
        await hire.put(Rental(number=number, deposit=10))
    assert (await say("make 5 7 days", move("act", "set_days", "7", days="5"))).receipts == ()


async def test_a_reading_that_code_cannot_check_gets_a_card(say, hire):
    turn = await say("I fancy having R-41 around for 5 days", FIVE_DAYS)
    assert proposed(turn) == {"days": 5}
    await say("yes")
    assert (await hire.get("R-41")).days == 5


async def test_an_act_that_the_model_started_unasked_still_gets_a_card_once_its_value_comes(say):
    await say("lovely weather for R-41", move("act", "set_days", "R-41"))
    turn = await say("5")
    assert (turn.receipts, proposed(turn)) == ((), {"days": 5})


async def test_choosing_an_operation_does_not_confirm_the_models_values(say, chat):
    [card] = (await say("R-41, about 5", move("either", "set_days,pay_back", "R-41", days="5"))).cards
    assert (await chat.click(card.id, "set_days")).receipts == ()


@pytest.mark.parametrize(("plan", "stored"), [("monthly", "monthly"), ("yearly", None)])
async def test_an_option_runs_unseen_only_if_it_was_said(say, hire, plan, stored):
    await hire.app.put(hire.club, "M-1", Club(), owner="mina")
    await say("I'll take the monthly plan", move("act", "set_plan", plan=plan))
    assert (await hire.app.get(hire.club, "M-1")).plan == stored


class Account(BaseModel):
    frozen: bool = False
    seats: int = 1


@pytest.fixture
async def at_the_bank(make_app, scripted):
    accounts = Workflow("account", Account)

    @accounts.operation(confirm=False)
    def freeze(account: Account) -> None:
        """Freeze an account."""
        account.frozen = True

    @accounts.operation(confirm=False)
    def add_seat(account: Account) -> None:
        """Add a seat, even during a freeze."""
        account.seats += 1

    app = make_app(accounts, model=scripted.model)
    await app.put(accounts, "K-1", Account(), owner="ada")
    return scripted.reading_for(app.conversation("c1", user="ada"))


async def test_an_operation_that_merely_shares_a_word_does_not_run(at_the_bank):
    assert (await at_the_bank("freeze my account", move("act", "add_seat"))).receipts == ()


async def test_one_request_runs_once_however_often_the_model_repeats_it(at_the_bank):
    turn = await at_the_bank("add a seat", move("act", "add_seat"), move("act", "add_seat"))
    assert len(turn.receipts) == 1


async def test_one_request_cut_in_two_does_not_run_twice(at_the_bank):
    halves = move("act", "add_seat", words="add"), move("act", "add_seat", words="a seat")
    assert (await at_the_bank("add a seat", *halves)).receipts == ()
