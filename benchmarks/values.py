"""How often a value is read right, asked about, or silently wrong: `python -m benchmarks.values --data DIR`.

DIR holds `nlupp/` (PolyAI, CC BY 4.0) and `values/` (Microsoft Recognizers-Text specs, MIT). Each text is said
to an app that has just asked for its tool's one typed argument, and what the tool then receives is scored.
"""

import argparse
import asyncio
import json
import re
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import partial
from inspect import Parameter, Signature
from itertools import count
from operator import eq
from pathlib import Path
from typing import Any

from onrecord import Act, App, Money
from onrecord.text import values

# Each kind's argument, its type, and the reader behind it.
KINDS: dict[str, tuple[str, type, Callable[..., list[values.Found[Any]]]]] = {
    "number": ("number", Decimal, values.find_numbers),
    "currency": ("amount", Money, values.find_money),
    "date": ("date", date, values.find_dates),
    "time": ("time", time, values.find_times),
    "datetime": ("when", datetime, values.find_datetimes),
}
PARTS = {"even": slice(0, None, 2), "odd": slice(1, None, 2), "all": slice(None)}
NLUPP_NOW = datetime(2022, 3, 15, 9, tzinfo=UTC)
NLUPP_LOCALE = "en_GB"  # its customers pay in pounds
NLUPP_COUNTS = ("people", "adults", "kids", "rooms")
NLUPP_KINDS = {
    **dict.fromkeys(("date", "date_from", "date_to"), "date"),
    **dict.fromkeys(("time", "time_from", "time_to"), "time"),
    **dict.fromkeys(("number", "amount_of_money", *NLUPP_COUNTS), "number"),
}
SAYS_A_NUMBER = re.compile(
    r"\d|\b(zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b", re.I
)
LOCALES = {"English": "en_US", "Spanish": "es_ES", "German": "de_DE", "French": "fr_FR", "Italian": "it_IT"}
SUBUNITS = {"Cent", "Pence", "Penny", "Penique", "Centavo", "Céntimo", "Centime", "Centesimo"}


@dataclass(frozen=True)
class Case:
    """`is_open`: the data gives several answers or calls the value ambiguous, so a question is right too."""

    groups: tuple[str, ...]
    text: str
    kind: str
    now: datetime
    locale: str
    wanted: Any
    is_right: Callable[[Any], bool]
    is_open: bool = False
    # What a number counts, which names the argument.
    counting: str = ""

    def outcome(self, value: Any) -> str:
        if value is None:
            return "right" if self.is_open else "asked"
        return "right" if self.is_right(value) else "wrong"


class Desk:
    """An app for each locale and kind, whose only tool takes one value."""

    def __init__(self) -> None:
        self.apps: dict[tuple[str, str], App] = {}
        self._now = NLUPP_NOW
        self._received: list[Any] = []
        self._serials = count()

    async def read(self, case: Case) -> Any:
        """What the tool receives once any card is confirmed, or None if the app asks again."""
        self._now, self._received = case.now, []
        name = f"person-{next(self._serials)}"
        chat = self._app(case.locale, case.kind, case.counting).conversation(name, user=name)
        await chat.submit(Act("note_down"))
        for card in (await chat.say(case.text)).cards:
            if card.kind == "confirm_command":
                await chat.click(card.id, "confirm")
        return self._received[0] if self._received else None

    def _app(self, locale: str, kind: str, counting: str) -> App:
        async def note_down(**given: Any) -> None:
            self._received += given.values()

        name, annotation, _ = KINDS[kind]
        name = counting or name
        if (locale, name) not in self.apps:
            note_down.__signature__ = Signature(
                [Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation)]
            )
            self.apps[locale, name] = App(db="sqlite://", locale=locale, clock=lambda: self._now)
            self.apps[locale, name].tool(note_down)
        return self.apps[locale, name]


async def read_directly(case: Case) -> Any:
    """The reader's one sure value, which tells a reader's loss from the interpreter's."""
    read = partial(values.find_numbers, counting=case.counting) if case.counting else KINDS[case.kind][2]
    found = read(case.text, values.Setting(case.now, case.locale), expected=True)
    is_sure = len({each.value for each in found}) == 1 and not any(each.doubt for each in found)
    return found[0].value if is_sure else None


def nlupp_cases(data: Path, part: slice) -> Iterator[Case]:
    """Each value's own words; and the whole message, where one argument can hold all it has of that kind."""
    for domain in ("banking", "hotels"):
        for fold in range(20)[part]:
            for message in json.loads((data / "nlupp" / domain / f"fold{fold}.json").read_text("utf-8")):
                slots = message.get("slots", {})
                kinds = Counter(NLUPP_KINDS.get(name) for name in slots)
                for name, slot in slots.items():
                    if name in NLUPP_KINDS and slot.get("value") is not None:
                        yield nlupp_case("nlupp phrases", slot["text"], name, slot)
                        if kinds[NLUPP_KINDS[name]] == 1:
                            yield nlupp_case("nlupp messages", message["text"], name, slot)


def nlupp_case(source: str, text: str, name: str, slot: dict[str, Any]) -> Case:
    kind, wanted = NLUPP_KINDS[name], slot["value"]
    # "My wife and I" and "a double room" only imply their number.
    is_implied = kind == "number" and not SAYS_A_NUMBER.search(slot["text"])
    groups = (f"{source}, all", f"{source}, {'implied number' if is_implied else kind}s")
    if kind == "number":
        amount, currency = list(wanted.values()) if isinstance(wanted, dict) else (wanted, "ambiguous")
        wanted = amount if amount == "ambiguous" else Decimal(str(amount))
        if currency != "ambiguous" and amount != "ambiguous":
            kind, wanted = "currency", Money(wanted, currency)
    elif isinstance(wanted, dict):
        wanted = date(**wanted) if kind == "date" else time(**wanted)
    counting = name if name in NLUPP_COUNTS else ""
    setting = NLUPP_NOW, NLUPP_LOCALE
    return Case(groups, text, kind, *setting, wanted, partial(eq, wanted), wanted == "ambiguous", counting)


def spec_cases(data: Path, part: slice) -> Iterator[Case]:
    for language in LOCALES:
        for model in ("Number", "Currency", "DateTime"):
            path = data / "values" / language / f"{model}Model.json"
            for spec in json.loads(path.read_text("utf-8-sig"))[part]:
                kinds = [result.get("TypeName", "").rpartition(".")[2] for result in spec["Results"]]
                if len(kinds) == 1 and kinds[0] in KINDS and "dotnet" not in spec.get("NotSupported", ""):
                    yield spec_case(spec, kinds[0], language)


def spec_case(spec: dict[str, Any], kind: str, language: str) -> Case:
    now = datetime.fromisoformat(spec.get("Context", {}).get("ReferenceDateTime", "2016-11-07")[:19])
    resolution = spec["Results"][0]["Resolution"] or {}
    answers = [each.get("value") for each in resolution.get("values", [resolution])]
    groups = (f"values/{language}, every case",)
    if resolution.get("subtype") not in ("fraction", "power"):
        groups += (f"values/{language}, no fractions or powers",)
    is_right = partial(agrees, answers, resolution)
    setting = now.replace(tzinfo=UTC), LOCALES[language]
    return Case(groups, spec["Input"], kind, *setting, answers, is_right, len(answers) > 1)


def agrees(answers: list[str | None], resolution: dict[str, Any], value: Any) -> bool:
    if isinstance(value, date | time):
        return str(value).removesuffix("+00:00") in answers
    numbers = [Decimal(answer.replace(",", ".")) for answer in answers if answer is not None]
    if isinstance(value, Money):
        amount = value.amount * (100 if resolution.get("unit") in SUBUNITS else 1)
        return amount in numbers and resolution.get("isoCurrency") in (None, value.currency)
    # The data rounds to 15 digits.
    return any(abs(value - number) <= abs(number) / 10**14 for number in numbers)


async def measure(cases: list[Case], *, direct: bool) -> list[Any]:
    desk = Desk()
    read: Callable[[Case], Awaitable[Any]] = read_directly if direct else desk.read
    found = [await read(case) for case in cases]
    for app in desk.apps.values():
        await app.close()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--part", choices=PARTS, default="all", help="which folds and cases")
    parser.add_argument("--direct", action="store_true", help="call the readers, with no app")
    parser.add_argument("--show", nargs="*", choices=("asked", "wrong"), default=(), help="list such cases")
    options = parser.parse_args()
    cases = [
        case for source in (nlupp_cases, spec_cases) for case in source(options.data, PARTS[options.part])
    ]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case, value in zip(cases, asyncio.run(measure(cases, direct=options.direct)), strict=True):
        outcome = case.outcome(value)
        for group in case.groups:
            counts[group][outcome] += 1
        if outcome in options.show:
            print(outcome, case.groups[-1], repr(case.text), case.wanted, value, sep=" | ")
    print(f"{options.part:44}{'cases':>6}{'right':>8}{'asked':>8}{'wrong':>8}")
    for group, each in sorted(counts.items()):
        shares = "".join(f"{each[outcome] / each.total():8.1%}" for outcome in ("right", "asked", "wrong"))
        print(f"{group:44}{each.total():6}{shares}")


if __name__ == "__main__":
    main()
