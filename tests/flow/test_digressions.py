from dataclasses import replace

from onrecord.flow import Commit, Digression, Moves, Stack, Stage, Timing, intent, is_true, safety_handoff
from tests.flow.hire import HELP, HIRE, at_pay, code, digress, finish_help


def test_f10_a_digression_is_entered_again_only_after_its_trigger_was_false():
    stack = Stack(HIRE)
    digress(stack, "help")
    finish_help(stack)
    stack.turn()
    assert stack.overlay_path == ()
    stack.write({"intent:help": False})
    digress(stack, "help")
    assert stack.overlay_path == ("help",)


def test_f11_a_terminating_digression_is_heard_and_then_ends_everything():
    stack = Stack(HIRE.with_ambient("note"))
    digress(stack, "quit")
    assert (stack.postures, stack.closing, stack.terminated) == (("Say goodbye.",), True, False)
    stack.turn()
    assert {code(stack, tool) for tool in stack.flow.known_tools} == {"ended"}
    assert (stack.active, stack.postures, stack.offered_tools(), stack.unmet_requirements) == ((), (), (), ())
    assert (stack.complete, stack.timing) == (True, Timing())


def test_after_the_end_events_move_nothing():
    stack = Stack(HIRE)
    digress(stack, "quit")
    stack.turn()
    ended = stack.dump()
    stack.write({"id_ok": True})
    stack.started("charge")
    stack.succeeded("charge")
    stack.decide({"sure": True})
    digress(stack, "help")
    assert stack.dump() == ended


def test_f12_a_nested_restart_restarts_only_the_layer_beneath():
    stages = [Stage("listen", done=is_true("heard"), next="answer"), Stage("answer", done=is_true("helped"))]
    stack = at_pay(HIRE.with_digressions(replace(HELP, steps=stages)), heard=True)
    digress(stack, "help")
    stack.write({"heard": None})
    digress(stack, "over")
    assert stack.overlay_path == ("help", "over")
    stack.turn()
    assert (stack.overlay_path, stack.active, stack.done) == (("help",), ("listen",), ("who", "pick"))


def test_f13_a_restart_keeps_slots_and_withdraws_the_rest():
    stack = at_pay(agreed=True)
    digress(stack, "over")
    assert stack.turn() == Moves(withdrawn=("charge",), closed=("over",))
    assert [stack.get(key) for key in ("bike", "agreed", "id_ok")] == ["City Bike", None, None]
    assert stack.active == ("who",)


def test_f14_a_restart_never_renews_once():
    stack = at_pay(agreed=True)
    stack.succeeded("charge")
    digress(stack, "over")
    stack.turn()
    stack.write({"id_ok": True, "agreed": True})
    stack.settle()
    assert code(stack, "charge") == "once"


def test_nothing_enters_above_a_digression_in_its_closing_turn():
    stack = Stack(HIRE)
    digress(stack, "over")
    stack.write({"intent:help": True})
    assert stack.decide({}) == Moves()
    assert stack.turn().opened == ("help",)


def test_closing_a_digression_withdraws_its_confirmation():
    stage = Stage("lock", commit=Commit("add_lock", is_true("wants_lock")), done=is_true("helped"))
    stack = Stack(HIRE.with_digressions(Digression("help", [stage], trigger=intent("help"))))
    digress(stack, "help")
    stack.write({"wants_lock": True})
    finish_help(stack)
    assert stack.get("wants_lock") is None


def test_a_lapsing_intent_rearms_its_digression_at_the_next_message():
    stack = Stack(HIRE)
    stack.write({"intent:over": True}, lapsing=True)
    stack.turn()
    stack.message()
    stack.write({"intent:over": True}, lapsing=True)
    assert stack.turn().opened == ("over",)


def test_the_safety_handoff_outranks_digressions_declared_before_it():
    stack = Stack(HIRE.with_digressions(safety_handoff("hurt", "human", examples=["I fell"])))
    stack.write({"intent:help": True})
    digress(stack, "hurt")
    assert stack.handing_off
    assert (stack.digression.intents, stack.digression.examples) == (
        ("intent:hurt", "intent:human"),
        ("I fell",),
    )
