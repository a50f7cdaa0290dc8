"""The numbered examples of a turn, and the failure cases about values, from words alone."""

import asyncio
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import pytest

from onrecord import Refuse
from tests.language import desks
from tests.language.talk import changed, drafted, proposed, talk
from tests.rentals import Hire, fact, facts, kinds

THE_CARD = "Pay back 35 on R-41"


@pytest.fixture
async def shown(chat):
    return await chat.say(THE_CARD)


async def test_t1_a_request_draws_a_card_and_writes_nothing(hire, shown):
    assert kinds(shown) == ["act_awaiting_confirmation", "proposed_change", "interaction_available"]
    assert proposed(shown) == {"R-41": {"paid_back": "35"}}
    assert (await hire.get("R-41")).paid_back == 0


async def test_t2_confirming_calls_the_effect_once(hire, chat, shown):
    turn = await chat.say("confirm")
    assert fact(turn, "operational_outcome").receipt_id == turn.receipts[0].id
    assert (len(hire.bank.calls), turn.model_calls) == (1, 0)


async def test_t3_declining_names_what_was_declined(chat, shown):
    turn = await chat.say("no")
    assert kinds(turn) == ["instruction_declined"]
    assert "35" in turn.text


@pytest.mark.parametrize(("first", "progress", "calls"), [("yes", "done", 1), ("no", "closed", 0)])
async def test_t4_the_first_answer_stands(hire, chat, shown, first, progress, calls):
    answered = await chat.say(first)
    again = await chat.say("yes", reply_to=shown.id)
    assert fact(again, "interaction_already_answered").progress == progress
    assert (again.receipts, len(hire.bank.calls)) == (answered.receipts, calls)


async def test_t5_of_two_workers_only_one_calls_the_effect(hire, chat, shown):
    hire.bank.gate = asyncio.Event()
    winner = asyncio.create_task(chat.say("yes", reply_to=shown.id))
    await hire.bank.called.wait()
    loser = await hire.chat(app=hire.worker()).click(shown.cards[0].id, "confirm")
    hire.bank.gate.set()
    assert (fact(loser, "interaction_already_answered").progress, loser.receipts) == ("running", ())
    assert len((await winner).receipts) == len(hire.bank.calls) == 1


async def test_t6_words_beside_a_stale_card_still_count(hire, chat, shown):
    await hire.edit("R-41", deposit=Decimal(80))
    turn = await chat.click(shown.cards[0].id, "confirm", text="make R-52 6 days")
    assert fact(turn, "act_refused").code == "card_stale"
    assert [card.id != shown.cards[0].id for card in turn.cards] == [True]
    assert changed(turn) == {("R-52", "days"): 6}


async def test_t7_a_late_yes_gets_a_new_card(hire, chat, shown):
    hire.clock.advance(minutes=16)
    turn = await chat.say("yes")
    assert (fact(turn, "act_refused").code, hire.bank.calls) == ("card_expired", [])
    assert turn.cards[0].id != shown.cards[0].id


async def test_t8_a_yes_resent_after_a_restart_returns_the_same_turn(hire, chat, shown):
    first = await chat.say("yes", turn_id="t2")
    await hire.app.close()
    assert await hire.chat(app=hire.worker()).say("yes", turn_id="t2") == first
    assert len(hire.bank.calls) == 1


async def test_t9_a_clear_yes_commits(chat, shown):
    turn = await chat.say("yes please")
    assert (changed(turn), turn.model_calls) == ({("R-41", "paid_back"): "35"}, 0)


async def test_t9_a_yes_with_another_value_replaces_the_card(hire, chat, shown):
    assert (proposed(await chat.say("Yes, but 25")), hire.bank.calls) == ({"R-41": {"paid_back": "25"}}, [])


async def test_t10_a_bare_yes_to_two_cards_confirms_neither(chat):
    alone = await talk(chat, "pay back 35 on R-41 and 10 on R-52", "yes")
    assert (len(alone.cards), alone.receipts) == (1, ())
    assert changed(await chat.say("yes")) == {("R-41", "paid_back"): "35"}


async def test_t11_each_refusal_is_in_the_reply(chat):
    turn = await chat.say("Pay back 200 on R-41 and 300 on R-52")
    assert [each.code for each in facts(turn, "act_refused")] == ["too_much", "too_much"]
    assert all(each.explanation in turn.text for each in facts(turn, "act_refused"))
    assert turn.cards == ()


async def test_t12_a_correction_merges_into_its_act(chat):
    turn = await chat.say("Make R-41 5 days, no, 8")
    assert (kinds(turn), changed(turn)) == (["operational_outcome"], {("R-41", "days"): 8})


async def test_t12_a_withdrawn_act_never_runs(chat):
    turn = await chat.say("Pay back 10 on R-52, actually don't")
    assert (kinds(turn), turn.cards) == (["act_changed_nothing"], ())


async def test_t13_unclear_words_hold_only_their_own_case(chat):
    turn = await chat.say("Make R-41 4 days and frob its thing; make R-52 9 days")
    assert fact(turn, "act_held").case_ref.case_id == "R-41"
    assert fact(turn, "not_understood").words == "frob its thing"
    assert changed(turn) == {("R-52", "days"): 9}


async def test_t14_confirming_runs_the_act_that_waited_for_its_case(chat):
    assert fact(await chat.say("Join the club, monthly plan"), "act_held").cause == "earlier_act"
    assert len(facts(await chat.say("yes"), "operational_outcome")) == 2


async def test_t14_declining_fails_the_act_that_waited_for_its_case(chat):
    turn = await talk(chat, "Join the club, monthly plan", "no")
    assert fact(turn, "act_refused").code == "prerequisite_failed"


async def test_t15_choosing_a_target_confirms_nothing(hire, chat):
    assert [card.kind for card in (await chat.say("pay back 15")).cards] == ["select_target"]
    assert (proposed(await chat.say("R-52")), hire.bank.calls) == ({"R-52": {"paid_back": "15"}}, [])


async def test_t16_another_users_record_looks_like_a_missing_one(hire):
    theirs = await hire.chat("one").say("pay back 5 on R-77")
    missing = await hire.chat("two").say("pay back 5 on R-99")
    assert theirs.facts == missing.facts
    assert (fact(theirs, "act_refused").code, fact(theirs, "act_refused").case_ref) == ("not_found", None)


async def test_t17_a_bare_value_answers_the_open_question(chat):
    assert fact(await chat.say("Pay back some of R-41"), "value_needed").arguments == ["amount"]
    turn = await chat.say("12")
    assert (proposed(turn), turn.model_calls) == ({"R-41": {"paid_back": "12"}}, 0)


async def test_t18_a_complaint_is_no_value_and_hears_the_reason_again(chat):
    refused = await talk(chat, "join the club", "yes", "monthly", "12")
    for turn in (refused, await chat.say("I already gave you that")):
        assert (fact(turn, "value_needed").reason, turn.receipts) == ("That number is too short.", ())


async def test_t19_an_act_that_changes_nothing_keeps_the_revision(chat):
    turn = await talk(chat, "Make R-41 3 days", "Make R-41 3 days")
    assert fact(turn, "act_changed_nothing").case_ref.expected_revision == 1


async def test_t20_a_singleton_is_not_started_twice(chat):
    turn = await talk(chat, "join the club", "yes", "go on with joining")
    assert (fact(turn, "act_changed_nothing").operation, turn.cards) == (None, ())
    assert turn.text.endswith("Which plan would you like, monthly or yearly?")
    assert "rental" not in turn.text


async def test_t21_an_unavailable_workflow_gives_its_reason(hire, chat):
    hire.club_closed = "Return your bikes first"
    turn = await chat.say("sign me up")
    assert (kinds(turn), turn.facts[0].reason) == (["workflow_unavailable"], "Return your bikes first")


async def test_t22_a_removed_note_is_cleared(chat):
    change = fact(await chat.say("Remove the note on R-41"), "proposed_change").model_dump(mode="json")
    assert (change["before"], change["after"]) == ("red helmet", None)


async def test_t23_the_reply_asks_for_the_first_obligation_only(hire, chat):
    await hire.edit("R-52", signed=False)
    turn = await talk(chat, "join the club", "yes", "the monthly plan")
    owed = [(each.obligation, each.relevance) for each in facts(turn, "obligation_open")]
    assert owed == [("phone", "this_turn"), ("signature", "background")]
    assert turn.text.endswith("What is your phone number?")


async def test_t24_a_timeout_holds_the_case_until_it_is_reconciled(tmp_path):
    hire = await Hire(tmp_path / "slow.db", timeout=0.02).stock()
    chat, hire.bank.gate = hire.chat(), asyncio.Event()
    assert fact(await talk(chat, THE_CARD, "yes"), "act_held").cause == "outcome_unknown"
    assert fact(await chat.say("make R-41 5 days"), "act_held").cause == "case_busy"
    hire.bank.happened = True
    await hire.app.recover()
    assert changed(await chat.say("what rentals do I have?")) == {("R-41", "paid_back"): "35"}
    assert len(hire.bank.calls) == 1
    await hire.close()


async def test_t25_an_effect_that_refuses_changes_nothing(hire, chat, shown):
    hire.bank.error = Refuse("account_closed", "That account is closed.")
    assert fact(await chat.say("yes"), "act_refused").code == "account_closed"
    assert fact(await chat.say("yes", reply_to=shown.id), "interaction_already_answered").progress == "failed"
    assert (await hire.get("R-41")).paid_back == 0


async def test_t26_a_question_is_answered_after_the_acts(chat):
    turn = await chat.say("Make R-41 7 days; how long is it now?")
    assert kinds(turn) == ["operational_outcome", "record", "state_value"]
    assert fact(turn, "state_value").value == 7


async def test_t27_only_admitted_operations_are_offered(hire, chat):
    hire.club_closed = "Return your bikes first."
    offers = facts(await chat.say("What can I do?"), "operation_available")
    assert [each.operation for each in offers] == ["pay_back", "set_note", "set_days"]


async def test_t27_a_what_if_draws_no_card(chat):
    turn = await chat.say("What if you paid back 20 on R-41?")
    assert (fact(turn, "proposed_change").after, turn.cards) == ("20", ())


async def test_c10_a_destination_alone_leaves_the_source_to_be_asked_for(bank):
    assert fact(await bank.say("move 15 into savings"), "value_needed").arguments == ["source"]
    assert proposed(await bank.say("checking")) == {
        "100200": {"balance": "2985"},
        "100300": {"balance": "3015"},
    }


async def test_c11_a_refused_correction_can_be_taken_back(restaurant):
    turn = await talk(restaurant, "book a table for 4 tomorrow at 7pm", "Make it 12")
    assert "8" in fact(turn, "value_needed").reason
    assert drafted(await restaurant.say("fine, leave it as it was"))["guests"] == 4


@pytest.mark.parametrize(
    ("words", "day"), [("Deliver it Friday", "2027-04-02"), ("deliver it tomorrow", "2027-04-01")]
)
async def test_c12_days_are_counted_on_the_users_clock(make_app, clock, words, day):
    clock.now = datetime(2027, 3, 31, 22, 30, tzinfo=timezone(timedelta(hours=-7)))
    turn = await (await desks.store(make_app)).conversation("c1", user="ada").say(words)
    assert drafted(turn) == {"delivery": day}
    assert "2027" in turn.text


async def test_c13_a_spoken_amount_is_read_whole(bank):
    turn = await bank.say("send two point four five thousand from checking to savings")
    assert proposed(turn)["100300"] == {"balance": "5450"}
