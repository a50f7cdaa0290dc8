"""How often the value readers are right, ask, or are silently wrong: `python -m benchmarks.values --data DIR`.

DIR holds `nlupp/` (PolyAI, CC BY 4.0) and `values/` (Microsoft Recognizers-Text specs, MIT). The readers were
tuned on the even folds and cases; the odd ones are held out, and are what is reported by default.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any

from onrecord.text import values
from onrecord.text.money import Money
from onrecord.text.values import Found, Setting

READERS = {
    "number": values.find_numbers,
    "currency": values.find_money,
    "date": values.find_dates,
    "time": values.find_times,
    "datetime": values.find_datetimes,
}
PARTS = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2), "all": slice(None)}
# The customers of nlupp pay in pounds.
NLUPP = Setting(datetime(2022, 3, 15, 9, tzinfo=UTC), "en_GB")
NLUPP_KINDS = {
    **dict.fromkeys(("date", "date_from", "date_to"), "date"),
    **dict.fromkeys(("time", "time_from", "time_to"), "time"),
    **dict.fromkeys(("number", "people", "adults", "kids", "rooms", "amount_of_money"), "number"),
}
SAYS_A_NUMBER = re.compile(
    r"\d|\b(zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b", re.I
)
LOCALES = {"English": "en_US", "Spanish": "es_ES", "German": "de_DE", "French": "fr_FR", "Italian": "it_IT"}
SUBUNITS = {"Cent", "Pence", "Penny", "Penique", "Centavo", "Céntimo", "Centime", "Centesimo"}


@dataclass(frozen=True)
class Result:
    groups: tuple[str, ...]
    outcome: str
    text: str
    wanted: Any
    found: list[Found[Any]]


def outcome_of(found: list[Found[Any]], is_right: Any) -> str:
    """Only one sure value is used; with none, several or a doubt, the assistant asks."""
    if len({each.value for each in found}) != 1 or any(each.doubt for each in found):
        return "asked"
    return "right" if is_right(found[0].value) else "wrong"


def nlupp_results(data: Path, part: slice, expected: bool) -> Iterator[Result]:
    for domain in ("banking", "hotels"):
        for fold in range(20)[part]:
            for case in json.loads((data / "nlupp" / domain / f"fold{fold}.json").read_text("utf-8")):
                for name, slot in case.get("slots", {}).items():
                    if name in NLUPP_KINDS and slot.get("value") is not None:
                        yield nlupp_result(case["text"], NLUPP_KINDS[name], slot, expected)


def nlupp_result(text: str, kind: str, slot: dict[str, Any], expected: bool) -> Result:
    """The slot's span only picks which of the message's values is scored; the reader never sees it."""
    wanted, (start, end) = slot["value"], slot["span"]
    groups = ("nlupp, every slot", "nlupp, stated values", f"nlupp, stated {kind}s")
    if kind == "number":
        amount, currency = list(wanted.values()) if isinstance(wanted, dict) else (wanted, "ambiguous")
        wanted = amount if amount == "ambiguous" else Decimal(str(amount))
        if currency != "ambiguous" and amount != "ambiguous":
            kind, wanted = "currency", Money(wanted, currency)
        if not SAYS_A_NUMBER.search(slot["text"]):  # "my wife and I", "a double room"
            groups = groups[:1]
    elif isinstance(wanted, dict):
        wanted = date(**wanted) if kind == "date" else time(**wanted)
    found = [f for f in READERS[kind](text, NLUPP, expected=expected) if f.start < end and start < f.end]
    outcome = outcome_of(found, lambda value: value == wanted)
    return Result(
        groups, "right" if (wanted, outcome) == ("ambiguous", "asked") else outcome, text, wanted, found
    )


def spec_results(data: Path, part: slice, expected: bool) -> Iterator[Result]:
    for language in LOCALES:
        for model in ("Number", "Currency", "DateTime"):
            path = data / "values" / language / f"{model}Model.json"
            for case in json.loads(path.read_text("utf-8-sig"))[part]:
                kinds = [result.get("TypeName", "").rpartition(".")[2] for result in case["Results"]]
                if len(kinds) == 1 and kinds[0] in READERS and "dotnet" not in case.get("NotSupported", ""):
                    yield spec_result(case, kinds[0], language, expected)


def spec_result(case: dict[str, Any], kind: str, language: str, expected: bool) -> Result:
    now = datetime.fromisoformat(case.get("Context", {}).get("ReferenceDateTime", "2016-11-07")[:19])
    found = READERS[kind](
        case["Input"], Setting(now.replace(tzinfo=UTC), LOCALES[language]), expected=expected
    )
    resolution = case["Results"][0]["Resolution"] or {}
    answers = [each.get("value") for each in resolution.get("values", [resolution])]
    outcome = outcome_of(found, lambda value: any(agrees(value, each, resolution) for each in answers))
    if outcome == "asked" and found and len(answers) > 1:
        outcome = "right"
    groups = (f"values/{language}, every case",)
    if not is_fraction_or_power(case["Results"][0]):
        groups += (f"values/{language}, no fractions or powers",)
    return Result(groups, outcome, case["Input"], answers, found)


def is_fraction_or_power(result: dict[str, Any]) -> bool:
    """By the data's own subtype. Cases that have none stay in."""
    return (result["Resolution"] or {}).get("subtype") in ("fraction", "power")


def agrees(value: Any, answer: str | None, resolution: dict[str, Any]) -> bool:
    if isinstance(value, date | time):
        return str(value).removesuffix("+00:00") == answer
    if answer is None:
        return False
    number = Decimal(answer.replace(",", "."))
    if isinstance(value, Money):
        number /= 100 if resolution.get("unit") in SUBUNITS else 1
        return value.amount == number and resolution.get("isoCurrency") in (None, value.currency)
    return abs(value - number) <= abs(number) / 10**14  # the data rounds to 15 digits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--part", choices=PARTS, default="held-out")
    parser.add_argument("--unasked", action="store_true", help="do not tell the reader which kind to expect")
    parser.add_argument("--show", nargs="*", choices=("asked", "wrong"), default=(), help="list such cases")
    options = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for results in (nlupp_results, spec_results):
        for result in results(options.data, PARTS[options.part], not options.unasked):
            for group in result.groups:
                counts[group][result.outcome] += 1
            if result.outcome in options.show:
                read = [f"{result.text[f.start : f.end]}={f.value}{'?' * f.doubt}" for f in result.found]
                print(result.outcome, result.groups[-1], repr(result.text), result.wanted, read, sep=" | ")
    print(f"{options.part:44}{'cases':>6}{'right':>8}{'asked':>8}{'wrong':>8}")
    for group, count in sorted(counts.items()):
        shares = "".join(f"{count[outcome] / count.total():8.1%}" for outcome in ("right", "asked", "wrong"))
        print(f"{group:44}{count.total():6}{shares}")


if __name__ == "__main__":
    main()
