import re
import signal
import subprocess
from contextlib import suppress

import pytest

REFUND = "refund 20 on order A-17"
KEPT = ["--db", "shop.db"]


def receipts(screen):
    return re.findall(r"receipt_\w+", screen)


def suggestions(welcome):
    table = welcome.partition("Things to try:\n")[2].partition("\n\n")[0]
    return [line.strip().partition("  ")[0] for line in table.splitlines()]


@pytest.mark.parametrize("options", [[], ["--user", "Zoë [b]"]])
def test_everything_that_the_demo_suggests_is_understood(onrecord, options):
    [welcome] = onrecord.screens(options=options)
    first, *rest = suggestions(welcome)
    _, _, _, *screens = onrecord.screens(first, "1", *rest, options=[*options, "--facts"])
    expected = ["already_answered", "too_much", "too_late", "value_needed", "knowledge"]
    for screen, sign in zip(screens, expected, strict=True):
        assert sign in screen and "not_understood" not in screen


def test_a_card_shows_before_and_after_and_nothing_is_said_twice(onrecord):
    _, card, done = onrecord.screens("cancel order A-18", "1")
    assert re.search(r"Status +being packed +→ +cancelled", card) and "[1] Confirm   [2] Decline" in card
    assert [card.count(words) for words in ("Shall I", "being packed", "You get $34.50 back.")] == [1, 1, 1]
    assert all(line.strip()[0] in "╭│╰" for line in card.strip().splitlines())
    assert done.count("Cancelled order A-18.") == done.count("✓ Cancelled order A-18.") == 1


def test_a_refusal_stays_beside_its_counter_offer(onrecord):
    _, screen = onrecord.screens("refund 500 on order A-17")
    assert "At most $60.00 can be refunded." in screen.partition("╭")[0]
    assert re.search(r"\$0.00 +→ +\$60.00", screen)


@pytest.mark.parametrize(("first", "second"), [("1", "/again"), ("1", "1"), ("yes", "/again")])
def test_confirming_twice_shows_the_same_receipt(onrecord, first, second):
    *_, done, again = onrecord.screens(REFUND, first, second)
    assert len(receipts(done)) == 1 and receipts(again) == receipts(done) and "the same receipt" in again


def test_again_never_presses_a_button_for_the_first_time(onrecord):
    *_, screen = onrecord.screens(REFUND, "/again")
    assert screen.strip() == "No button has been pressed yet."


def test_a_number_picks_an_option_then_answers_a_question_then_corrects_it(onrecord):
    *_, asked, corrected, reworded = onrecord.screens("refund my order", "3", "2", "15", "make it 1")
    assert "$2.00 on order A-19?" in asked
    assert "$15.00 on order A-19?" in corrected
    assert "$1.00 on order A-19?" in reworded


def test_a_number_answers_the_open_question_and_not_an_earlier_card(onrecord):
    *_, screen = onrecord.screens("change the address of A-18 to 5 Elm Street", "refund order A-17", "1")
    assert "$1.00 on order A-17?" in screen and receipts(screen) == []


def test_several_cards_are_numbered_through(onrecord):
    _, cards, done = onrecord.screens("refund 5 on A-17 and refund 6 on A-19", "3")
    assert cards.count("$6.00 on order A-19") == 1 and "[3] Confirm   [4] Decline" in cards
    assert "✓ Refunded $6.00 on order A-19." in done and len(receipts(done)) == 1


def test_options_that_are_numbers_get_letters(onrecord, diner):
    _, choice, by_value = onrecord.screens("book a table", "2", options=[diner])
    *_, by_letter = onrecord.screens("book a table", "B", options=[diner, "--user", "bob"])
    assert "[a] 2" in choice
    assert re.search(r"Seats .*→ +2", by_value) and re.search(r"Seats .*→ +4", by_letter)


def test_markup_and_escapes_are_shown_as_text(onrecord, diner):
    done = onrecord.run("chat", diner, lines=["what is the soup today", "[/x]\x1b[31m", b"caf\xe9"])
    assert done.returncode == 0 and "\x1b" not in done.stdout
    assert r"[red]Leek[/red] \x1b[2J :smile:" in done.stdout


def test_a_narrow_window_cuts_no_value_short(onrecord):
    onrecord.environment["COLUMNS"] = "36"
    *_, card = onrecord.screens("change the address of A-18", f"5 {'Z' * 60} Road")
    assert card.count("Z") == 2 * 60 and max(map(len, card.splitlines())) <= 36


def test_facts_are_shown_only_when_asked_for(onrecord):
    _, without, _, shown = onrecord.screens(REFUND, "/facts", "1")
    assert "act_awaiting_confirmation" not in without and 'status_code="order.refund"' in shown


def test_the_demo_starts_afresh_and_leaves_nothing_behind(onrecord, tmp_path):
    onrecord.screens(REFUND, "1")
    [welcome] = onrecord.screens()
    assert "$60.00 paid\n" in welcome and list(tmp_path.iterdir()) == []


def test_a_database_keeps_the_shop(onrecord, tmp_path):
    onrecord.screens(REFUND, "1", options=["--db", "my shop?.db"])
    [welcome] = onrecord.screens(options=["--db", "my shop?.db"])
    assert "$60.00 paid, $20.00 refunded" in welcome and (tmp_path / "my shop?.db").exists()


def test_a_yes_does_not_confirm_a_card_that_only_an_earlier_run_showed(onrecord):
    onrecord.screens(REFUND, options=KEPT)
    _, first, second = onrecord.screens("yes", "yes", options=KEPT)
    assert receipts(first) == [] and "[1] Confirm" in first and len(receipts(second)) == 1


def test_quit_reads_no_further(onrecord):
    done = onrecord.run("chat", lines=[REFUND, "/quit", "1"])
    assert done.returncode == 0 and "[1] Confirm" in done.stdout and receipts(done.stdout) == []


def test_ctrl_c_at_the_prompt_leaves_quietly(onrecord):
    chat = onrecord.start("chat")
    assert ">" in iter(lambda: chat.stdout.read(1), "")
    # Python misses a signal that lands between printing a prompt and starting to read, so press again.
    while chat.poll() is None:
        chat.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            chat.wait(10)
    assert chat.wait() == 130 and "Traceback" not in chat.stderr.read()


def test_a_closed_pipe_ends_the_chat_quietly(onrecord):
    chat = onrecord.start("chat")
    chat.stdout.close()
    assert chat.stderr.read() == ""
