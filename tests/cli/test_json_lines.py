import json
import signal

from onrecord import Turn

REFUND = {"say": "refund 20 on order A-17"}
UNKNOWN_CLICK = {"click": "card_1", "option": "confirm"}
KEPT = ["--db", "shop.db"]


def confirm(turn, **more):
    return {"click": turn["cards"][0]["id"], "option": "confirm", **more}


def kinds(turn):
    return [fact["kind"] for fact in turn["facts"]]


def send(process, line):
    print(json.dumps(line), file=process.stdin, flush=True)


def ask(process, line):
    send(process, line)
    return json.loads(process.stdout.readline())


def test_each_line_is_answered_before_the_next_is_sent_and_two_clicks_pay_once(onrecord):
    chat = onrecord.start("chat", "--json")
    click = confirm(ask(chat, REFUND))
    first, second = ask(chat, click), ask(chat, click)
    assert Turn.model_validate(first).receipts[0].status_code == "order.refund"
    assert kinds(second)[0] == "interaction_already_answered" and second["receipts"] == first["receipts"]
    assert (chat.communicate()[0], chat.returncode) == ("", 0)


def test_a_card_from_one_run_is_clicked_in_the_next_without_the_encoder(onrecord):
    [asked] = onrecord.turns(REFUND, options=KEPT)
    onrecord.environment["ONRECORD_ENCODER"] = "nowhere"
    [done] = onrecord.turns(confirm(asked), options=["--db", "sqlite:///shop.db"])
    assert kinds(done)[0] == "operational_outcome"


def test_a_yes_in_the_next_run_confirms_the_latest_card(onrecord):
    onrecord.turns(REFUND, options=KEPT)
    [done] = onrecord.turns({"say": "yes"}, options=KEPT)
    assert kinds(done)[0] == "operational_outcome"


def test_a_yes_is_about_the_turn_that_was_printed_last(onrecord):
    first = REFUND | {"turn_id": "t1"}
    *_, answer = onrecord.turns(first, {"say": "make it 30"}, first, {"say": "yes"})
    assert (answer["receipts"], answer["facts"][0]["code"]) == ([], "card_stale")


def test_a_resent_turn_id_returns_the_stored_turn(onrecord):
    [asked] = onrecord.turns(REFUND, options=KEPT)
    click = confirm(asked, turn_id="t2")
    assert onrecord.turns(click, options=KEPT) == onrecord.turns(click, options=KEPT)


def test_a_second_user_can_use_neither_the_first_ones_order_nor_their_card(onrecord):
    [asked] = onrecord.turns(REFUND, options=KEPT)
    turns = onrecord.turns(confirm(asked), REFUND, options=[*KEPT, "--user", "bob"])
    assert [turn["facts"][0]["code"] for turn in turns] == ["unknown_card", "not_found"]


def test_an_anonymous_caller_owns_nothing_and_has_a_new_conversation_each_run(onrecord):
    options = [*KEPT, "--anonymous"]
    onrecord.turns(UNKNOWN_CLICK | {"turn_id": "t1"}, options=options)
    [turn] = onrecord.turns(REFUND | {"turn_id": "t1"}, options=options)
    assert turn["cards"] == [] and kinds(turn)[0] in ("act_refused", "act_held")


def test_bad_lines_are_named_by_number_and_the_rest_go_on(onrecord):
    bad = {
        "refund 20": "not JSON",
        "[1]": "not a JSON object",
        '{"sya": "hi"}': '"sya" is unknown',
        '{"say": 20}': '"say" must be a string',
        '{"click": "card_1"}': '"option" is missing',
        '{"say": "hi", "click": "card_1", "option": "confirm"}': 'either "say" or "click"',
        '{"say": "", "turn_id": "t1"}': "sent before with other input",
        b'{"say": "caf\xe9"}': "not UTF-8",
    }
    done = onrecord.run("chat", "--json", lines=[UNKNOWN_CLICK | {"turn_id": "t1"}, "", *bad, UNKNOWN_CLICK])
    assert (done.returncode, len(done.stdout.splitlines())) == (2, 2)
    for number, (line, cause) in enumerate(zip(done.stderr.splitlines(), bad.values(), strict=True), 3):
        assert line.startswith(f"onrecord: line {number}: ") and cause in line


def test_a_file_saved_on_windows_is_read(onrecord):
    [turn] = onrecord.turns(f"\ufeff{json.dumps(UNKNOWN_CLICK)}\r", "\r")
    assert turn["facts"][0]["code"] == "unknown_card"


def test_an_empty_and_a_huge_message_each_get_a_turn(onrecord):
    turns = onrecord.turns({"say": ""}, {"say": "refund " * 150_000})
    assert [turn["facts"][0]["code"] for turn in turns] == ["empty_message", "message_too_long"]


def test_what_an_app_prints_goes_to_stderr(onrecord, diner):
    done = onrecord.run("chat", diner, "--json", lines=[{"say": "what is the soup today"}])
    assert kinds(json.loads(done.stdout))[0] == "knowledge"
    assert {"importing the diner", "stirring", "ladling"} <= set(done.stderr.splitlines())


def test_a_bug_in_the_app_is_a_fact_for_the_customer_and_one_line_for_the_developer(onrecord, diner):
    done = onrecord.run("chat", diner, "--json", lines=[{"say": "split the bill"}])
    assert json.loads(done.stdout)["facts"][0]["code"] == "operation_error"
    assert "ZeroDivisionError: division by zero (diner.py, line" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_closed_pipe_ends_the_run_quietly(onrecord):
    chat = onrecord.start("chat", "--json")
    chat.stdout.close()
    send(chat, UNKNOWN_CLICK)
    assert chat.stderr.read() == ""


def test_ctrl_c_ends_the_run_quietly(onrecord):
    chat = onrecord.start("chat", "--json")
    ask(chat, UNKNOWN_CLICK)
    chat.send_signal(signal.SIGINT)
    assert (chat.stderr.read(), chat.wait()) == ("", 130)


def test_ctrl_c_lets_an_effect_in_flight_settle(onrecord, diner, tmp_path):
    line = {"say": "call a taxi", "turn_id": "t1"}
    chat = onrecord.start("chat", diner, "--json")
    send(chat, line)
    assert "calling\n" in iter(chat.stderr.readline, "")
    chat.send_signal(signal.SIGINT)
    (tmp_path / "answered").touch()
    assert chat.wait() == 130
    [stored] = onrecord.turns(line, options=[diner])
    assert kinds(stored)[0] == "operational_outcome"
