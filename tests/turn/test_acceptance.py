"""The numbered examples of a turn, on the bike hire desk."""

import asyncio
from decimal import Decimal

import pytest
from pydantic import TypeAdapter

from onrecord import Act, Correction, Fact, Question, Refuse, Turn, Unclear, Withdrawal
from tests.rentals import Hire, fact, facts, kinds

PAY_35 = Act("pay_back", "R-41", {"amount": 35})


@pytest.fixture
async def card(chat):
    [card] = (await chat.submit(PAY_35)).cards
    return card


async def join(chat):
    [card] = (await chat.submit(Act("join"))).cards
    return (await chat.click(card.id, "confirm")).receipts[0].case_ref.case_id


async def test_t1_a_request_draws_a_card_and_writes_nothing(hire, chat):
    turn = await chat.say("Pay back 35 on R-41")
    assert kinds(turn) == ["act_awaiting_confirmation", "proposed_change", "interaction_available"]
    change = fact(turn, "proposed_change")
    assert (change.field, change.before, change.after) == ("paid_back", "0", "35")
    assert turn.text.endswith("Shall I pay back 35 on rental R-41?")
    assert (await hire.get("R-41")).paid_back == 0
    assert hire.bank.calls == []


async def test_t2_confirming_calls_the_effect_once(hire, chat, card):
    turn = await chat.click(card.id, "confirm")
    outcome, [receipt] = fact(turn, "operational_outcome"), turn.receipts
    assert (outcome.receipt_id, outcome.event_ids) == (receipt.id, receipt.event_ids)
    assert outcome.status_code == receipt.status_code == "rental.pay_back"
    assert [call[:2] for call in hire.bank.calls] == [("R-41", 35)]
    assert turn.model_calls == 0
    assert (await hire.get("R-41")).paid_back == 35
    [event] = await hire.app.events(hire.rentals, "R-41")
    assert (event.id, event.user, event.card_id) == (receipt.event_ids[0], "mina", card.id)


async def test_t3_declining_names_what_was_declined(hire, chat, card):
    turn = await chat.click(card.id, "decline")
    assert kinds(turn) == ["instruction_declined"]
    assert turn.text.startswith("All right, I won't pay back 35 on rental R-41.")
    assert hire.bank.calls == []


async def test_t4_a_second_confirmation_repeats_the_first_receipt(hire, chat, card):
    first = await chat.click(card.id, "confirm")
    second = await chat.click(card.id, "confirm")
    assert kinds(second) == ["interaction_already_answered", "operational_outcome"]
    assert fact(second, "interaction_already_answered").progress == "done"
    assert second.receipts == first.receipts
    assert len(hire.bank.calls) == 1


async def test_t4_a_declined_card_stays_closed(hire, chat, card):
    await chat.click(card.id, "decline")
    answered = fact(await chat.click(card.id, "confirm"), "interaction_already_answered")
    assert (answered.progress, answered.option_id) == ("closed", "decline")
    assert hire.bank.calls == []


async def test_t5_of_two_workers_only_one_calls_the_effect(hire, chat, card):
    hire.bank.gate = asyncio.Event()
    winner = asyncio.create_task(chat.click(card.id, "confirm"))
    await hire.bank.called.wait()
    loser = await hire.chat(app=hire.worker()).click(card.id, "confirm")
    hire.bank.gate.set()
    assert fact(loser, "interaction_already_answered").progress == "running"
    assert loser.receipts == ()
    assert len((await winner).receipts) == len(hire.bank.calls) == 1


async def test_t6_a_changed_record_makes_the_card_stale(hire, chat, card):
    await hire.edit("R-41", deposit=Decimal(80))
    turn = await chat.click(card.id, "confirm", text="make R-52 6 days")
    assert fact(turn, "act_refused").code == "card_stale"
    assert [each.id != card.id for each in turn.cards] == [True]
    assert (await hire.get("R-52")).days == 6
    assert hire.bank.calls == []


async def test_t7_a_card_expires(hire, chat, card):
    hire.clock.advance(minutes=16)
    turn = await chat.click(card.id, "confirm")
    assert fact(turn, "act_refused").code == "card_expired"
    assert turn.cards[0].id != card.id
    assert hire.bank.calls == []


async def test_t7_a_made_up_card_is_unknown(chat):
    refusal = fact(await chat.click("made-up", "confirm"), "act_refused").model_dump(mode="json")
    assert refusal["code"] == "unknown_card"
    assert "case_ref" not in refusal


async def test_t8_a_resend_after_a_restart_returns_the_same_turn(hire, chat, card):
    first = await chat.click(card.id, "confirm", turn_id="t2")
    await hire.app.close()
    assert await hire.chat(app=hire.worker()).click(card.id, "confirm", turn_id="t2") == first
    assert len(hire.bank.calls) == 1


async def test_t9_a_clear_yes_confirms(hire, chat, card):
    turn = await chat.say("yes please")
    assert (kinds(turn), turn.model_calls) == (["operational_outcome"], 0)


async def test_t9_a_yes_with_another_value_replaces_the_card(hire, chat, card):
    turn = await chat.say("Yes, but 25")
    assert fact(turn, "proposed_change").after == "25"
    assert fact(await chat.click(card.id, "confirm"), "act_refused").code == "card_stale"
    assert hire.bank.calls == []


async def test_t10_a_bare_yes_to_two_cards_confirms_neither(hire, chat):
    both = await chat.submit(PAY_35, Act("pay_back", "R-52", {"amount": 10}))
    alone = await chat.say("yes")
    assert (len(both.cards), alone.cards, hire.bank.calls) == (2, both.cards[:1], [])
    done = await chat.say("yes")
    assert [call[:2] for call in hire.bank.calls] == [("R-41", 35)]
    assert done.cards == both.cards[1:]


async def test_t11_each_refusal_is_in_the_reply(chat):
    turn = await chat.submit(
        Act("pay_back", "R-41", {"amount": 200}), Act("pay_back", "R-52", {"amount": 300})
    )
    assert [each.code for each in facts(turn, "act_refused")] == ["too_much", "too_much"]
    assert "At most 90" in turn.text
    assert "At most 70" in turn.text
    assert turn.cards == ()


async def test_t12_a_correction_merges_into_its_act(hire, chat):
    turn = await chat.submit(Act("set_days", "R-41", {"days": 5}), Correction({"days": 8}))
    assert kinds(turn) == ["operational_outcome"]
    assert (await hire.get("R-41")).days == 8


async def test_t12_a_withdrawn_act_never_runs(chat):
    turn = await chat.submit(Act("pay_back", "R-52", {"amount": 10}), Withdrawal())
    assert (kinds(turn), turn.cards) == (["act_changed_nothing"], ())


async def test_t13_unclear_words_hold_only_their_own_case(hire, chat):
    turn = await chat.submit(
        Act("set_days", "R-41", {"days": 4}),
        Unclear("frob its thing", "R-41"),
        Act("set_days", "R-52", {"days": 9}),
    )
    assert kinds(turn) == ["act_held", "operational_outcome", "not_understood"]
    assert fact(turn, "act_held").because == fact(turn, "not_understood").words == "frob its thing"
    assert [(await hire.get(number)).days for number in ("R-41", "R-52")] == [3, 9]


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("confirm", ["operational_outcome", "operational_outcome"]),
        ("decline", ["instruction_declined", "act_refused"]),
    ],
)
async def test_t14_an_act_queues_behind_the_one_that_creates_its_case(chat, option, expected):
    turn = await chat.submit(Act("join"), Act("set_plan", None, {"plan": "monthly"}))
    assert fact(turn, "act_held").cause == "earlier_act"
    answer = await chat.click(turn.cards[0].id, option)
    assert kinds(answer)[:2] == expected
    assert [each.code for each in facts(answer, "act_refused")] == ["prerequisite_failed"] * (
        option == "decline"
    )


async def test_t15_choosing_a_target_confirms_nothing(hire, chat):
    turn = await chat.say("pay back 15")
    assert kinds(turn) == ["value_needed", "interaction_available"]
    assert (turn.cards[0].kind, [each.id for each in turn.cards[0].options]) == (
        "select_target",
        ["R-41", "R-52"],
    )
    chosen = await chat.click(turn.cards[0].id, "R-52")
    assert fact(chosen, "act_awaiting_confirmation").case_ref.case_id == "R-52"
    assert hire.bank.calls == []


async def test_t16_another_users_record_looks_like_a_missing_one(hire):
    theirs = await hire.chat("one").submit(Act("pay_back", "R-77", {"amount": 5}))
    missing = await hire.chat("two").submit(Act("pay_back", "R-99", {"amount": 5}))
    assert (theirs.facts, theirs.text) == (missing.facts, missing.text)
    assert (fact(theirs, "act_refused").code, fact(theirs, "act_refused").case_ref) == ("not_found", None)


async def test_t17_a_bare_value_answers_the_open_question(chat):
    assert fact(await chat.say("Pay back some of R-41"), "value_needed").arguments == ["amount"]
    turn = await chat.say("12")
    assert (fact(turn, "proposed_change").after, turn.model_calls) == ("12", 0)


async def test_t18_a_refused_value_is_asked_for_again_with_its_reason(hire, chat):
    club = await join(chat)
    refused = await chat.submit(Act("set_phone", None, {"phone": "12"}))
    complaint = await chat.say("I already gave you that")
    for turn in (refused, complaint):
        assert fact(turn, "value_needed").reason == "That number is too short."
        assert "That number is too short." in turn.text
    assert (await hire.app.get(hire.club, club)).phone is None


async def test_t19_an_act_that_changes_nothing_keeps_the_revision(chat):
    for _ in range(2):
        turn = await chat.submit(Act("set_days", "R-41", {"days": 3}))
        assert kinds(turn) == ["act_changed_nothing"]
        assert fact(turn, "act_changed_nothing").case_ref.expected_revision == 1


async def test_t20_a_singleton_is_not_started_twice(chat):
    club = await join(chat)
    turn = await chat.submit(Act("join"))
    unchanged = fact(turn, "act_changed_nothing")
    assert (unchanged.operation, unchanged.case_ref.case_id, turn.cards) == (None, club, ())
    assert turn.text.endswith("Which plan would you like, monthly or yearly?")
    assert "rental" not in turn.text


async def test_t21_an_unavailable_workflow_gives_its_reason(hire, chat):
    hire.club_closed = "Return your bikes first"
    turn = await chat.say("sign me up")
    assert kinds(turn) == ["workflow_unavailable"]
    assert turn.facts[0].reason == "Return your bikes first"
    assert turn.text.startswith("Return your bikes first.")


async def test_t22_a_cleared_value_survives_json(chat):
    turn = await chat.submit(Act("set_note", "R-41", {"note": None}))
    change = fact(Turn.model_validate_json(turn.model_dump_json()), "proposed_change").model_dump(mode="json")
    assert (change["before"], change["after"]) == ("red helmet", None)
    assert TypeAdapter(Fact).validate_python({"kind": "act_changed_nothing"}).explanation == ""


async def test_t23_the_reply_asks_for_the_first_obligation_only(hire, chat):
    await hire.edit("R-52", signed=False)
    await join(chat)
    turn = await chat.submit(Act("set_plan", None, {"plan": "monthly"}))
    owed = [(each.obligation, each.relevance) for each in facts(turn, "obligation_open")]
    assert owed == [("phone", "this_turn"), ("signature", "background")]
    assert turn.text.endswith("What is your phone number?")
    assert "sign" not in turn.text


async def test_t24_a_timeout_holds_the_case_until_it_is_reconciled(tmp_path):
    hire = await Hire(tmp_path / "slow.db", timeout=0.02).stock()
    chat, hire.bank.gate = hire.chat(), asyncio.Event()
    unknown = await chat.click((await chat.submit(PAY_35)).cards[0].id, "confirm")
    assert (fact(unknown, "act_held").cause, unknown.receipts) == ("outcome_unknown", ())
    assert fact(await chat.submit(Act("set_days", "R-41", {"days": 5})), "act_held").cause == "case_busy"

    hire.bank.happened = True
    assert await hire.app.recover() == [hire.bank.calls[0][2]]
    assert await hire.app.recover() == []
    told, later = await chat.submit(Question("records")), await chat.submit(Question("records"))
    assert (len(told.receipts), len(later.receipts), len(hire.bank.calls)) == (1, 0, 1)
    assert (await hire.get("R-41")).paid_back == 35
    await hire.close()


async def test_t25_an_effect_that_refuses_changes_nothing(hire, chat, card):
    hire.bank.error = Refuse("account_closed", "That account is closed.")
    turn = await chat.click(card.id, "confirm")
    assert fact(turn, "act_refused").code == "account_closed"
    assert (await hire.get("R-41")).paid_back == 0
    assert fact(await chat.click(card.id, "confirm"), "interaction_already_answered").progress == "failed"
    assert kinds(await chat.submit(Act("set_days", "R-41", {"days": 5}))) == ["operational_outcome"]


async def test_t26_a_question_is_answered_after_the_acts(chat):
    turn = await chat.submit(Act("set_days", "R-41", {"days": 7}), Question(fields=["days"]))
    assert kinds(turn) == ["operational_outcome", "record", "state_value"]
    assert fact(turn, "state_value").value == 7


async def test_t27_only_available_operations_are_offered(hire, chat):
    hire.club_closed = "Return your bikes first."
    turn = await chat.say("What can I do?")
    assert [each.operation for each in facts(turn, "operation_available")] == [
        "pay_back",
        "set_note",
        "set_days",
    ]


async def test_t27_a_what_if_draws_no_card(chat):
    turn = await chat.submit(Question("proposal", act=Act("pay_back", "R-41", {"amount": 20})))
    assert (kinds(turn), turn.cards) == (["proposed_change"], ())
    assert "from 0 to 20" in turn.text
