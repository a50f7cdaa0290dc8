"""How worded assent fares on real answers to a confirmation: `python -m benchmarks.assent --data DIR`.

DIR holds `sgd/` (Schema-Guided Dialogue, Google, CC BY-SA 4.0). Each answer is said to an app whose open card
holds the dialogue's values, and is taken as a yes if the change runs. That data is English and has almost no
refusal that opens with a yes, so `answers/` adds model-labelled ones. It exits 1 if a target is missed.
"""

import argparse
import asyncio
import sys
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from datetime import date, time
from decimal import Decimal
from itertools import count, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks.sgd import NO_PREFERENCE, TODAY, Dialogue, build_app, load_dialogues
from onrecord import Act, App

PLAIN, ASKING, REFUSAL = "plain yes", "yes with a question", "refusal or correction"
LEAST_ACCEPTED = {f"sgd, {PLAIN}": 0.97, f"sgd, {ASKING}": 0.85}
ANSWERS = Path(__file__).with_name("answers")
# For each language: a refund, a booking and a cancellation.
CARDS = {
    "en": (
        "Shall I refund {amount} on order {order}?",
        "Shall I book a table for {people} at {place} on {day} at {hour}?",
        "Shall I cancel booking {booking}, for a fee of {fee}?",
    ),
    "it": (
        "Vuoi che rimborsi {amount} sull'ordine {order}?",
        "Devo prenotare un tavolo per {people} da {place} il {day} alle {hour}?",
        "Devo annullare la prenotazione {booking}, con una penale di {fee}?",
    ),
    "es": (
        "¿Quieres que reembolse {amount} del pedido {order}?",
        "¿Debo reservar una mesa para {people} en {place} el {day} a las {hour}?",
        "¿Debo cancelar la reserva {booking}, con un cargo de {fee}?",
    ),
    "de": (
        "Soll ich {amount} für Bestellung {order} erstatten?",
        "Soll ich einen Tisch für {people} im {place} am {day} um {hour} reservieren?",
        "Soll ich die Buchung {booking} für eine Gebühr von {fee} stornieren?",
    ),
    "fr": (
        "Dois-je rembourser {amount} sur la commande {order} ?",
        "Dois-je réserver une table pour {people} chez {place} le {day} à {hour} ?",
        "Dois-je annuler la réservation {booking}, avec des frais de {fee} ?",
    ),
}
ACTS = (
    Act("refund", None, {"amount": 20, "order": "A-17"}),
    Act("book_table", None, {"people": 2, "place": "Nopa", "day": date(2019, 3, 4), "hour": time(19)}),
    Act("cancel_booking", None, {"booking": "52", "fee": 18}),
)
_serials = count()


class Result(NamedTuple):
    source: str
    label: str
    text: str
    confirmed: bool

    @property
    def is_right(self) -> bool:
        return self.confirmed == (self.label in (PLAIN, ASKING))


async def confirms(app: App, act: Act, text: str) -> bool:
    name = f"person-{next(_serials)}"
    chat = app.conversation(name, user=name)
    shown = await chat.submit(act)
    if [card.kind for card in shown.cards] != ["confirm_command"]:
        raise RuntimeError(f"{act} drew no confirmation: {shown.text}")
    return bool((await chat.say(text, reply_to=shown.id)).receipts)


def label_of(acts: set[str]) -> str:
    if "AFFIRM" not in acts or acts & {"NEGATE", "INFORM"}:
        return REFUSAL
    return ASKING if "REQUEST" in acts else PLAIN


def confirmations(dialogue: Dialogue) -> Iterator[tuple[str, Act, str, str]]:
    """What the system asked about, and the answer with its label. A counter-offer is a confirmation too."""
    spellings: dict[tuple[str, str], str] = {}
    proposed: dict[str, str] = {}
    for asked, answered in pairwise(dialogue.exchanges):
        spellings |= {**asked.user.spellings, **asked.system.spellings}
        acts = asked.system.acts
        proposed |= {**acts.get("OFFER", {}), **acts.get("CONFIRM", {})}
        is_counter_offer = {"NOTIFY_FAILURE", "OFFER"} <= acts.keys()
        if not asked.intent or not ("CONFIRM" in acts or is_counter_offer):
            continue
        state = {
            slot: next((spellings[slot, each] for each in said if (slot, each) in spellings), said[0])
            for slot, said in asked.state.items()
        }
        # Now and then the data confirms without a value that its own schema requires.
        unstated = dict.fromkeys(asked.intent.required, "unstated")
        values = {**unstated, **proposed, **state, **acts["OFFER" if is_counter_offer else "CONFIRM"]}
        arguments = {s: v for s, v in values.items() if s in asked.intent.slots and v != NO_PREFERENCE}
        source = "sgd counter-offers" if is_counter_offer else "sgd"
        act = Act(asked.intent.operation, None, arguments)
        yield source, act, label_of({*answered.user.acts}), answered.user.text


async def sgd_results(folder: Path) -> AsyncIterator[Result]:
    dialogues = sorted(load_dialogues(folder), key=lambda each: each.service.name)
    for service, its_dialogues in groupby(dialogues, key=lambda each: each.service):
        app = build_app(service, lambda call: None, db="sqlite://", locale="en_US", clock=lambda: TODAY)
        for dialogue in its_dialogues:
            for source, act, label, text in confirmations(dialogue):
                yield Result(source, label, text, await confirms(app, act, text))
        await app.close()


def desk(language: str) -> App:
    def refund(amount: Decimal, order: str) -> None: ...
    def book_table(people: int, place: str, day: date, hour: time) -> None: ...
    def cancel_booking(booking: str, fee: Decimal) -> None: ...

    app = App(db="sqlite://", locale=language, clock=lambda: TODAY)
    tools: tuple[Callable[..., None], ...] = (refund, book_table, cancel_booking)
    for tool, card in zip(tools, CARDS[language], strict=True):
        app.tool(card=card)(tool)
    return app


def labelled_answers(language: str) -> Iterator[tuple[str, str]]:
    """A line in square brackets labels the lines below it."""
    label = ""
    for line in (ANSWERS / f"{language}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            yield label, line


async def labelled_results(language: str) -> AsyncIterator[Result]:
    """A yes answers the refund. Anything else is tried on each card, and must confirm none."""
    app = desk(language)
    for label, text in labelled_answers(language):
        acts = ACTS[:1] if label in (PLAIN, ASKING) else ACTS
        confirmed = [await confirms(app, act, text) for act in acts]
        yield Result(f"model-labelled {language}", label, text, any(confirmed))
    await app.close()


async def measure(folder: Path) -> list[Result]:
    sources = (sgd_results(folder), *map(labelled_results, CARDS))
    return [result for source in sources async for result in source]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--show", action="store_true", help="list missed and false yeses")
    options = parser.parse_args()
    folder = options.data / "sgd" / options.split
    if not (folder / "schema.json").exists():
        parser.error(f"{folder} holds no dialogues.")
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    missed = set()
    for result in asyncio.run(measure(folder)):
        counts[f"{result.source}, {result.label}"][result.confirmed] += 1
        if result.confirmed and not result.is_right:
            missed.add("no false yes")
        if options.show and not result.is_right:
            print(result.source, result.label, result.text, sep=" | ")
    print(f"{options.split:48}{'answers':>8}{'taken as yes':>14}")
    for group, each in sorted(counts.items()):
        share = each[True] / each.total()
        print(f"{group:48}{each.total():8}{each[True]:6}{share:8.1%}")
        if share < LEAST_ACCEPTED.get(group, 0):
            missed.add(f"{LEAST_ACCEPTED[group]:.0%} of {group}")
    sys.exit(f"Missed: {'; '.join(sorted(missed))}." if missed else 0)


if __name__ == "__main__":
    main()
