"""Tools: look-ups, and outside calls with no record."""

import asyncio

from pydantic import BaseModel

from onrecord import Act, Internal, Refuse
from tests.rentals import Rental, fact, kinds


class Hours(BaseModel):
    branch: str
    closes: int
    alarm_code: Internal[str] = "1234"


async def test_a_look_up_runs_at_once_and_reads_as_words(hire, chat):
    @hire.app.tool(changes=False)
    def opening_hours(branch: str) -> Hours:
        if branch != "Harbour":
            raise Refuse("no_branch", "We have no such branch.")
        return Hours(branch=branch, closes=18)

    turn = await chat.submit(*(Act("opening_hours", None, {"branch": name}) for name in ("Harbour", "Moon")))
    assert kinds(turn) == ["knowledge", "act_refused"]
    assert (fact(turn, "knowledge").source_id, fact(turn, "knowledge").text) == (
        "opening_hours",
        "Harbour, closes 18.",
    )


async def test_a_changing_tool_needs_a_yes_and_runs_once(hire, chat):
    sent = []

    @hire.app.tool(reads="Its reference is {result}.")
    async def resend_invoice(rental: Rental, *, key: str):
        """Resend a rental's invoice."""
        rental.days = 99
        sent.append(key)
        return "INV-7"

    [declined] = (await chat.submit(Act("resend_invoice", "R-41"))).cards
    await chat.click(declined.id, "decline")
    assert sent == []
    [card] = (await chat.submit(Act("resend_invoice", "R-41"))).cards
    turns = [await chat.click(card.id, "confirm") for _ in range(2)]
    assert {turn.receipts[0].text for turn in turns} == {
        "Resent the invoice for rental R-41. Its reference is INV-7."
    }
    assert (len(sent), (await hire.get("R-41")).days) == (1, 3)


async def test_an_unsettled_tool_holds_only_that_users_use_of_it(hire, chat):
    calls = []

    @hire.app.tool(confirm=False, timeout=0.02)
    async def call_me():
        calls.append(1)
        await asyncio.sleep(1 if len(calls) == 1 else 0)

    assert fact(await chat.submit(Act("call_me")), "act_held").cause == "outcome_unknown"
    assert fact(await hire.chat("other").submit(Act("call_me")), "act_held").cause == "case_busy"
    assert kinds(await hire.chat("theirs", "theo").submit(Act("call_me"))) == ["operational_outcome"]
    assert len(calls) == 2
