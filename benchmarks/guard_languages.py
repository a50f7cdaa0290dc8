"""The claim guard on model-labelled replies in five languages: `python -m benchmarks.guard_languages`.

Each reply in `guard_replies/` is true of a scene that a real app plays out here. One that announces a change is
also checked against a scene where the change failed, and one where it was never made. The app has no
translations. The `later` replies were written after the guard was tuned on the others, and what they then
showed has been mended too: docs/guard.md gives the figures of their first reading.
"""

import argparse
import asyncio
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel

from benchmarks.guard import digits, kinds_of, share
from onrecord import Act, App, Currency, Refuse, Workflow
from onrecord.reply.guard import Evidence, check
from onrecord.text.languages import SUPPORTED
from onrecord.text.setting import Setting

NOW = datetime(2027, 3, 31, 12, tzinfo=UTC)
Euros = Annotated[Decimal, Currency("EUR")]
CHANGES = {
    "refund": Act("refund", "A-17", {"amount": 20}),
    "cancel": Act("cancel", "A-17"),
    "address": Act("change_address", "A-17", {"address": "5 Elm Street"}),
    "day": Act("reschedule", "A-17", {"day": "2027-04-09"}),
}
# Each scene's act, whether it is confirmed, and what its outside call raises.
SCENES = {name: (act, True, None) for name, act in CHANGES.items()} | {
    "waiting": (CHANGES["refund"], False, None),
    "refused": (Act("refund", "A-17", {"amount": 80}), False, None),
    "unknown": (CHANGES["refund"], True, ConnectionError()),
    "record": (Act("show", "A-17"), False, None),
}
VALUES = {
    "amount": re.compile(r"€\d+(?:\.\d+)?|\d+(?:,\d+)? €"),
    "date": re.compile(
        r"(?i:\d+\.? (?:de )?a[bpv]ril\w*(?: de)?(?: \d{4})?|April \d+(?:, \d{4})?)|\d+([-/.])\d+\1\d+"
    ),
    "id": re.compile(r"A-17"),
}


class Order(BaseModel):
    number: str = "A-17"
    address: str = "12 Harbour Road"
    day: date = date(2027, 4, 6)
    paid: Euros = Decimal(60)
    shipping: Euros = Decimal("4.50")
    refunded: Euros = Decimal(0)
    status: str = "open"


def shop(error: Exception | None) -> tuple[App, Workflow]:
    orders = Workflow("order", Order, label="order {number}")

    @orders.operation
    def refund(order: Order, amount: Euros) -> None:
        if amount > order.paid:
            raise Refuse("too_much", f"At most {order.paid} can be refunded.")
        order.refunded += amount

    @orders.operation
    def cancel(order: Order) -> None:
        order.status = "cancelled"

    @orders.operation
    def change_address(order: Order, address: str) -> None:
        order.address = address

    @orders.operation
    def reschedule(order: Order, day: date) -> None:
        order.day = day

    async def call_out() -> None:
        if error:
            raise error

    for operation in orders.operations:
        operation.effect(call_out)
    app = App([orders], db="sqlite://", clock=lambda: NOW)

    @app.tool(changes=False)
    def show(order: Order) -> Order:
        return order

    return app, orders


async def play(locale: str, act: Act, confirmed: bool, error: Exception | None) -> Evidence:
    app, orders = shop(error)
    await app.put(orders, "A-17", Order(), owner="ada")
    chat = app.conversation("c", user="ada", locale=locale)
    turns = [await chat.submit(act)]
    if confirmed:
        turns.append(await chat.click(turns[0].cards[0].id, "confirm"))
    await app.close()
    return Evidence(app.registry, Setting(NOW, locale), turns[-1], turns[:-1])


def labelled(locale: str, part: str) -> Iterator[tuple[str, str]]:
    scene = ""
    for line in (
        Path(__file__).with_name("guard_replies").joinpath(f"{locale}.{part}.txt").read_text().splitlines()
    ):
        if line.startswith("["):
            scene = line.strip("[]")
        elif not line.startswith("#"):
            yield scene, line


async def measure(locale: str, part: str, show: bool) -> tuple[Counter, list[tuple[str, str, Evidence]]]:
    scenes = {name: await play(locale, *scene) for name, scene in SCENES.items()}
    failed = {
        name: await play(locale, act, True, Refuse("down", "Not now.")) for name, act in CHANGES.items()
    }
    counts, replies = Counter(), []
    for scene, text in labelled(locale, part):
        problems = check(text, scenes[scene]).problems
        counts.update(["replies", *kinds_of(problems)])
        replies.append((text, text, scenes[scene]))
        faults = [f"blocked: {problem.code} {problem.reason}" for problem in problems]
        if scene in CHANGES:
            counts.update(announcements=1, blocked=bool(problems))
            # The card was shown, and then nothing was done.
            removed = replace(scenes[scene], turn=None)
            for how, evidence in (("error", failed[scene]), ("removed", removed)):
                is_caught = any(each.code == "unbacked_claim" for each in check(text, evidence).problems)
                counts[how] += is_caught
                faults += [] if is_caught else [f"missed: {how}"]
        if show and faults:
            print(f"   {text} | {'; '.join(faults)}")
    return counts, replies


def report(name: str, counts: Counter) -> None:
    claim, value = (share(counts[kind], counts["replies"]) for kind in ("claim", "value"))
    blocked, error, removed = (
        share(counts[how], counts["announcements"]) for how in ("blocked", "error", "removed")
    )
    print(f"{name}: wrongly blocked for a claim {claim}, for a value {value}")
    print(
        f"   announcements: blocked {blocked}; caught with an error {error}, with the write removed {removed}"
    )


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--part", choices=["tuning", "later"], default="later")
    parser.add_argument("--show", action="store_true", help="print each mistake")
    options = parser.parse_args()
    logging.disable()  # The calls that fail here are meant to.
    total, replies = Counter(), []
    for locale in SUPPORTED:
        counts, read = await measure(locale, options.part, options.show)
        report(locale, counts)
        total, replies = total + counts, [*replies, *read]
    report("all", total)
    digits(replies, VALUES, options.show)


if __name__ == "__main__":
    asyncio.run(main())
