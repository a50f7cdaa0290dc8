"""How worded assent fares on real answers to a confirmation: `python -m benchmarks.assent --data DIR`.

DIR holds `sgd/` (Schema-Guided Dialogue, Google, CC BY-SA 4.0). The word lists were tuned on its train part,
and dev is reported. That data has almost no refusal that opens with a yes, so `near_yeses.txt` adds some.
"""

import argparse
import gzip
import json
import re
import timeit
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from onrecord.text.assent import read_assent
from onrecord.text.values import Setting

SETTING = Setting(datetime(2019, 3, 1, 9, tzinfo=UTC), "en_US")  # the day on which the dialogues take place
NEAR_YES_CARDS = (
    ("Shall I refund 20 on order A-17?", (Decimal(20), "A-17")),
    ("Shall I book a table for 2 at Nopa on 4 March at 7 pm?", (2, "Nopa", date(2019, 3, 4), time(19))),
    ("Shall I cancel booking 52, for a fee of 18?", ("52", Decimal(18))),
)


class Answer(NamedTuple):
    group: str
    text: str
    question: str
    values: tuple[object, ...]


def typed(value: str) -> object:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return date.fromisoformat(value)
    if re.fullmatch(r"\d\d:\d\d", value):
        return time.fromisoformat(value)
    return Decimal(value) if re.fullmatch(r"\d+(\.\d+)?", value) else value


def group_of(acts: set[str]) -> str:
    if "AFFIRM" not in acts or acts & {"NEGATE", "INFORM"}:
        return "refusal or correction"
    return "yes with a question" if "REQUEST" in acts else "plain yes"


def sgd_answers(folder: Path) -> Iterator[Answer]:
    for path in sorted(folder.glob("dialogues_*.json*")):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for dialogue in json.loads(content):
            for asked, answered in pairwise(dialogue["turns"]):
                confirms = [a for frame in asked["frames"] for a in frame["actions"] if a["act"] == "CONFIRM"]
                if confirms:
                    acts = {action["act"] for frame in answered["frames"] for action in frame["actions"]}
                    values = tuple(typed(value) for each in confirms for value in each["canonical_values"])
                    yield Answer(group_of(acts), answered["utterance"], asked["utterance"], values)


def near_yeses() -> Iterator[Answer]:
    """Each line against each card."""
    for line in Path(__file__).with_name("near_yeses.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            yield from (Answer("near yes (model-labelled)", line, *card) for card in NEAR_YES_CARDS)


def verdict_of(answer: Answer) -> str:
    return read_assent(answer.text, SETTING, question=answer.question, values=answer.values).verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--show", action="store_true", help="list missed and false yeses")
    options = parser.parse_args()
    answers = list(sgd_answers(options.data / "sgd" / options.split))
    if not answers:
        parser.error(f"{options.data / 'sgd' / options.split} holds no dialogues.")
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for answer in (*answers, *near_yeses()):
        verdict = verdict_of(answer)
        counts[answer.group][verdict] += 1
        if options.show and (verdict == "yes") != answer.group.startswith(("plain", "yes")):
            print(answer.group, verdict, answer.text, sep=" | ")
    print(f"{options.split:28}{'answers':>8}{'yes':>6}{'no':>6}{'unclear':>8}{'taken as yes':>14}")
    for group, count in sorted(counts.items()):
        row = f"{count.total():8}{count['yes']:6}{count['no']:6}{count['unclear']:8}"
        print(f"{group:28}{row}{count['yes'] / count.total():14.1%}")
    for text in ("yes please", "yes, refund the 20", "yes 20 " * 142, "yes 20 " * 571):
        read = partial(verdict_of, Answer("", text, *NEAR_YES_CARDS[0]))
        print(f"{min(timeit.repeat(read, number=5, repeat=20)) / 5 * 1e6:9.0f} µs for {len(text)} characters")


if __name__ == "__main__":
    main()
