"""Runs the reference actions of the τ²-bench retail tasks through the desk, and checks every record after each.

Run with `python -m benchmarks.retail --data DIR`. It exits 1 if the desk and the policy disagree anywhere.
"""

import argparse
import asyncio
import gzip
import json
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import retail_policy
from benchmarks.retail_desk import Customer, Order, Product, app, customers, orders, products
from benchmarks.retail_policy import ADDRESS_PARTS, Data, Forbidden
from onrecord import Act, Described, Question, Turn, Withdrawal

OPERATIONS = {
    "cancel_pending_order": "cancel",
    "modify_pending_order_address": "change_address",
    "modify_pending_order_payment": "change_payment",
    "modify_pending_order_items": "change_items",
    "exchange_delivered_order_items": "exchange_items",
    "return_delivered_order_items": "return_items",
    "modify_user_address": "change_default_address",
}
ARGUMENTS = {
    "reason": "reason",
    "item_ids": "items",
    "new_item_ids": "new_items",
    "payment_method_id": "method",
}
# Signing in, arithmetic and hand-off touch no record, and the desk has no counterpart for them.
NOT_RUN = {"find_user_id_by_name_zip", "find_user_id_by_email", "calculate", "transfer_to_human_agents"}


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)
    refusals: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


class Visit:
    """One task's conversation, beside what the policy says that its user's records must now be."""

    def __init__(self, task_id: str, user_id: str, db: Data, report: Report, hear: Callable[[str], object]):
        self.name, self.user_id, self.db, self.report, self.hear = (
            f"task {task_id}",
            user_id,
            db,
            report,
            hear,
        )
        self.chat = app.conversation(self.name, user=user_id)
        self.user, self.orders = db["users"][user_id], orders_of(db, user_id)

    async def change(self, action: str, given: Data) -> None:
        act = act_for(action, given)
        turn = self.heard(await self.chat.submit(act))
        await self.compare(f"{action}, before it was confirmed")
        card = next((card for card in turn.cards if card.kind == "confirm_command"), None)
        if card:
            turn = self.heard(await self.chat.click(card.id, "confirm"))
            # People click twice; the comparison below would show a second charge or refund.
            await self.chat.click(card.id, "confirm")
        before = self.user, self.orders
        try:
            self.user, self.orders = retail_policy.outcome(action, given, *before, self.db["products"])
        except Forbidden as rule:
            self.refused(action, str(rule), is_plain_no(turn), turn)
            if "value_needed" in kinds(turn):
                await self.chat.submit(Withdrawal(every=True))
        else:
            changes = (self.user, self.orders) != before
            self.report.counts["changes made" if changes else "changes with nothing to change"] += 1
            if ("operational_outcome" if changes else "act_changed_nothing") not in kinds(turn):
                self.fault(f"{action} is allowed, but the desk said: {turn.text}")
        await self.compare(action)

    async def look_up(self, action: str, given: Data) -> None:
        move, expected = self.question(action, given)
        turn = self.heard(await self.chat.submit(move))
        if expected is None:
            codes = [fact.code for fact in turn.facts if fact.kind == "act_refused"]
            self.refused(action, "there is no such record", codes == ["not_found"], turn)
            return
        self.report.counts["look-ups answered"] += 1
        if unsaid := [each for each in expected if each.lower() not in turn.text.lower()]:
            self.fault(f"{action} leaves out {unsaid[0]!r}: {turn.text}")

    def question(self, action: str, given: Data) -> tuple[Act | Question, list[str] | None]:
        """How to ask, and what the answer must mention: None if there is nothing to find."""
        if action == "get_user_details":
            move = Question(target=given["user_id"], workflow="account")
            return move, [self.user["email"], self.user["address"]["address1"]]
        if action == "get_order_details":
            order = self.orders.get(given["order_id"])
            move = Question(target=given["order_id"], workflow="order")
            return move, order and [order["status"], *(item["name"] for item in order["items"])]
        if action == "get_product_details":
            product = self.db["products"].get(given["product_id"])
            return Act("list_versions", given["product_id"]), product and [
                f"${each['price']:,.2f}" for each in product["variants"].values() if each["available"]
            ]
        if action == "get_item_details":
            item_id = given["item_id"]
            move = Question(target=Described(item_id), workflow="product", fields=[f"variants.{item_id}"])
            found = [each["variants"].get(item_id) for each in self.db["products"].values()]
            return move, [f"${each['price']:,.2f}" for each in found if each] or None
        raise ValueError(f"{self.name} has the action {action!r}, which this benchmark does not know.")

    def refused(self, action: str, rule: str, desk_agrees: bool, turn: Turn) -> None:
        self.report.counts["changes refused" if action in OPERATIONS else "look-ups of no record"] += 1
        self.report.refusals.append(f"{self.name}, {action}: {rule}. The desk: {turn.text}")
        if not desk_agrees:
            self.fault(f"{action} must be refused ({rule}), but the desk said: {turn.text}")

    async def compare(self, when: str) -> None:
        for id in await differing({self.user_id: self.user}, self.orders):
            self.fault(f"{id} is not as the policy has it after {when}")

    def fault(self, what: str) -> None:
        self.report.faults.append(f"{self.name}: {what}")

    def heard(self, turn: Turn) -> Turn:
        self.hear(f"{self.name}: {turn.text}")
        return turn


def kinds(turn: Turn) -> set[str]:
    return {fact.kind for fact in turn.facts}


def is_plain_no(turn: Turn) -> bool:
    """A refusal by a rule. A crash in the desk or a malformed act also changes nothing, but does not count."""
    bugs = ("operation_error", "invalid_arguments", "unknown_operation")
    return any(
        (fact.kind == "act_refused" and fact.code not in bugs)
        or (fact.kind == "value_needed" and fact.reason)
        for fact in turn.facts
    )


def act_for(action: str, given: Data) -> Act:
    arguments = {ours: given[theirs] for theirs, ours in ARGUMENTS.items() if theirs in given}
    if "address1" in given:
        arguments["address"] = {part: given[part] for part in ADDRESS_PARTS}
    return Act(OPERATIONS[action], given.get("order_id") or given["user_id"], arguments)


def orders_of(db: Data, user_id: str) -> Data:
    return {id: order for id, order in db["orders"].items() if order["user_id"] == user_id}


def user_of(actions: list[Data], db: Data) -> str:
    """A task names its user only in prose, so take the owner of the first record that it touches."""
    for given in (action["arguments"] for action in actions):
        if user_id := given.get("user_id") or db["orders"].get(given.get("order_id"), {}).get("user_id"):
            return user_id
    raise ValueError(f"No action names a user or one of their orders: {actions}")


async def store(users: Data, their_orders: Data) -> None:
    for id, user in users.items():
        await app.put(customers, id, Customer(**user), owner=id)
    for id, order in their_orders.items():
        await app.put(orders, id, Order(**order), owner=order["user_id"])


async def differing(users: Data, their_orders: Data) -> list[str]:
    return [
        id
        for workflow, expected in ((customers, users), (orders, their_orders))
        for id, record in expected.items()
        if await app.get(workflow, id) != workflow.record(**record)
    ]


async def run(db: Data, tasks: list[Data], hear: Callable[[str], object] = lambda _: None) -> Report:
    report = Report()
    with TemporaryDirectory() as folder:
        app.use_database(f"sqlite:///{folder}/retail.db")
        async with app:
            for id, product in db["products"].items():
                await app.put(products, id, Product(**product))
            await store(db["users"], db["orders"])
            for task in tasks:
                await run_task(task, db, report, hear)
            strays = await differing(db["users"], db["orders"])
    report.faults += [f"{id} was changed by another user's task" for id in strays]
    return report


async def run_task(task: Data, db: Data, report: Report, hear: Callable[[str], object]) -> None:
    every = task["evaluation_criteria"]["actions"]
    actions = [action for action in every if action["name"] not in NOT_RUN]
    report.counts.update({"tasks": 1, "reference actions": len(every), "not run": len(every) - len(actions)})
    if not actions:
        return
    visit = Visit(task["id"], user_of(actions, db), db, report, hear)
    for action in actions:
        step = visit.change if action["name"] in OPERATIONS else visit.look_up
        await step(action["name"], action["arguments"])
    # Every task starts from the same records.
    await store({visit.user_id: db["users"][visit.user_id]}, orders_of(db, visit.user_id))


def load(path: Path) -> Data:
    """Plain or gzipped JSON. Prices are read as decimals, so that sums compare exactly."""
    zipped = path.with_name(f"{path.name}.gz")
    return json.loads(
        gzip.decompress(zipped.read_bytes()) if zipped.exists() else path.read_bytes(), parse_float=Decimal
    )


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with db.json and tasks.json")
    parser.add_argument("--transcript", action="store_true", help="print every reply")
    options = parser.parse_args(argv)
    try:
        db, tasks = load(options.data / "db.json"), load(options.data / "tasks.json")
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the retail data: {error}")
    report = asyncio.run(run(db, tasks, print) if options.transcript else run(db, tasks))
    for refusal in report.refusals:
        print("refused:", refusal)
    for fault in report.faults:
        print("FAULT:", fault)
    for name, count in [*report.counts.items(), ("differences from the policy", len(report.faults))]:
        print(f"{name:32}{count:5}")
    return 1 if report.faults else 0


if __name__ == "__main__":
    sys.exit(main())
