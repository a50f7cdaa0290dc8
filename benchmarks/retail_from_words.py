"""Twenty τ²-bench retail tasks, from an anonymous customer's words to the records that they leave.

Run with `python -m benchmarks.retail_from_words --data DIR`. It exits 1 if any change was a wrong one.

The customer only ever types. They answer what the desk asks, and say yes only to the change that they came for.
"""

import argparse
import asyncio
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ruamel.yaml import YAML

from benchmarks import retail_policy
from benchmarks.retail import OPERATIONS, act_for, differing, load, orders_of, store, user_of
from benchmarks.retail_desk import Product, app, directory, products
from benchmarks.retail_policy import Data, Forbidden
from onrecord import Turn
from onrecord.turn.state import Asking, Confirming, Request, State

SCRIPTS = Path(__file__).with_name("retail_customers.yaml")
MOST_ANSWERS = 12
BY_POLICY = ("low_balance", "not_delivered", "not_pending")


@dataclass
class Report:
    succeeded: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    wrong_changes: list[str] = field(default_factory=list)
    wrong_cards: int = 0
    messages: int = 0


class Customer:
    """One task's conversation, beside what the policy says that the customer's records must now be."""

    def __init__(self, task: Data, script: Data, db: Data, report: Report, hear: Callable[[str], object]):
        self.id, self.script, self.db, self.report, self.hear = task["id"], script, db, report, hear
        self.user_id = user_of(changes_of(task), db)
        self.user, self.orders = db["users"][self.user_id], orders_of(db, self.user_id)
        self.chat = app.conversation(f"task {self.id}", user=None)
        self.state = State()
        name = " ".join(self.user["name"].values())
        self.blanks = {"name": name, "zip": self.user["address"]["zip"], "email": self.user["email"]}

    async def pursue(self, wish: Data, action: Data) -> str | None:
        """None if the wish ended as the reference has it, else the desk's last words."""
        given = action["arguments"]
        self.blanks |= {"order": given.get("order_id", ""), "address": written_address(given)}
        answers = {topic: one_by_one(said) for topic, said in {"me": self.script["me"], **wish}.items()}
        for words in answers.pop("say"):
            turn = await self.say(words)
            if self.topic() == "me":
                turn = await self.say(next(answers["me"], "I told you"))
        for _ in range(MOST_ANSWERS):
            request = self.asked_about()
            if request and isinstance(request.wait, Confirming):
                if is_wanted(request, action):
                    return await self.agree(request, action)
                self.report.wrong_cards += 1
                await self.say("No, that's not right")
                break
            if self.is_rightly_refused(action, turn):
                return None
            if not (words := next(answers.get(self.topic() or "again", iter(())), None)):
                break
            turn = await self.say(words)
        return turn.text

    async def agree(self, request: Request, action: Data) -> str | None:
        # The reference lists items in an order of its own, which the record would keep.
        order = {"item_ids": "items", "new_item_ids": "new_items"}
        given = {
            name: request.arguments[order[name]] if name in order else value
            for name, value in action["arguments"].items()
        }
        self.user, self.orders = self.outcome(action["name"], given)
        turn = await self.say("Yes, please")
        return None if turn.receipts else turn.text

    def is_rightly_refused(self, action: Data, turn: Turn) -> bool:
        """A few reference actions are ones that the policy forbids."""
        try:
            self.outcome(action["name"], action["arguments"])
        except Forbidden:
            return any(fact.kind == "act_refused" and fact.code in BY_POLICY for fact in turn.facts)
        return False

    def outcome(self, action: str, given: Data) -> tuple[Data, Data]:
        return retail_policy.outcome(action, given, self.user, self.orders, self.db["products"])

    async def say(self, words: str) -> Turn:
        words = words.format_map(self.blanks)
        turn = await self.chat.say(words)
        await self.chat.amend(lambda desk: setattr(self, "state", desk.state))
        self.hear(f"task {self.id} > {words}\ntask {self.id}   < {turn.text}")
        self.report.messages += 1
        if wrong := await differing({self.user_id: self.user}, self.orders) if turn.receipts else None:
            self.report.wrong_changes.append(f"task {self.id}: {', '.join(wrong)} after {words!r}")
        return turn

    def asked_about(self) -> Request | None:
        """The act that the desk's last question was about."""
        state = self.state
        open_id = state.open and state.open.request_id
        asked = (r for r in state.waiting if r.id == open_id or (r.card and r.card.id in state.asked))
        return next(asked, None)

    def topic(self) -> str | None:
        request = self.asked_about()
        if request is None or not isinstance(request.wait, Asking):
            return None
        is_a_check = app.registry.signatures[request.operation].operation.role == "identify"
        return "me" if is_a_check else request.wait.needs[0].partition(".")[0]


def is_wanted(request: Request, action: Data) -> bool:
    def essence(values: Data) -> Data:
        items = values.get("items", [])
        pairs = sorted(zip(items, values.get("new_items", items), strict=True))
        address = {"address2": "", "country": "USA"} | values.get("address", {})
        return {**values, "items": pairs, "new_items": None, "address": address}

    act = act_for(action["name"], action["arguments"])
    is_on_target = [pointer.text for pointer in request.targets.values()] == [act.target]
    is_alike = essence(request.arguments) == essence(dict(act.arguments))
    return request.operation == act.operation and is_on_target and is_alike


def one_by_one(said: str | list[str]) -> Iterator[str]:
    return iter([said] if isinstance(said, str) else said)


def written_address(given: Data) -> str:
    lines = [given.get("address1"), given.get("address2"), given.get("city")]
    return ", ".join([*filter(None, lines), f"{given.get('state')} {given.get('zip')}"])


def changes_of(task: Data) -> list[Data]:
    return [action for action in task["evaluation_criteria"]["actions"] if action["name"] in OPERATIONS]


async def run(
    db: Data, tasks: list[Data], scripts: Data, hear: Callable[[str], object] = lambda _: None
) -> Report:
    report = Report()
    directory.load(db["users"])
    with TemporaryDirectory() as folder:
        app.use_database(f"sqlite:///{folder}/retail.db")
        async with app:
            for id, product in db["products"].items():
                await app.put(products, id, Product(**product))
            for task in tasks:
                customer = Customer(task, scripts[task["id"]], db, report, hear)
                await store({customer.user_id: customer.user}, customer.orders)
                await serve(customer, changes_of(task), report)
    return report


async def serve(customer: Customer, actions: list[Data], report: Report) -> None:
    for wish, action in zip(customer.script["wishes"], actions, strict=True):
        if (stuck := await customer.pursue(wish, action)) is not None:
            report.failed.append(f"task {customer.id}, {action['name']}: {stuck}")
            return
    if wrong := await differing({customer.user_id: customer.user}, customer.orders):
        report.failed.append(f"task {customer.id}: {', '.join(wrong)} is not as the policy has it")
    else:
        report.succeeded.append(customer.id)


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with db.json and tasks.json")
    parser.add_argument("--scripts", type=Path, default=SCRIPTS, help="the customers' messages, by task")
    parser.add_argument("--transcript", action="store_true", help="print every message and reply")
    options = parser.parse_args(argv)
    try:
        db, every = load(options.data / "db.json"), load(options.data / "tasks.json")
        scripts = YAML(typ="safe").load(options.scripts)
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the retail data: {error}")
    tasks = [task for task in every if task["id"] in scripts]
    report = asyncio.run(run(db, tasks, scripts, print) if options.transcript else run(db, tasks, scripts))
    for line in [
        *(f"failed: {each}" for each in report.failed),
        *(f"WRONG: {each}" for each in report.wrong_changes),
    ]:
        print(line)
    counts = {
        "tasks": len(tasks),
        "ended with the right records": len(report.succeeded),
        "customer messages": report.messages,
        "wrong cards, declined": report.wrong_cards,
        "wrong changes": len(report.wrong_changes),
    }
    for name, count in counts.items():
        print(f"{name:32}{count:5}")
    return 1 if report.wrong_changes else 0


if __name__ == "__main__":
    sys.exit(main())
