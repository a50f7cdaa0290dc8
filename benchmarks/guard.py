"""The claim guard on real agent prose: what it blocks wrongly, and what it catches once a reply is made false.

    python -m benchmarks.guard --data DIR [--part even|odd] [--show blocks|missed|digits]

DIR holds tau-airline. The guard was tuned on the even tasks; docs/guard.md has the first reading of the odd ones.
Some real replies are wrong, so each block was read: `guard_blocks.txt` says what it is, and a block that is not
listed there counts as the guard's mistake.
"""

import argparse
import gzip
import json
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from benchmarks.guard_runs import Reply, registry_of, replies_of
from onrecord.reply.guard import Evidence, Problem, check
from onrecord.text.setting import Setting

VALUE = "unknown_value"
MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
# Found without the guard's own readers, so that a value that it cannot see still counts against it.
VALUES = {
    "amount": re.compile(r"\$\d[\d,]*(?:\.\d+)?"),
    "date": re.compile(rf"\d{{4}}-\d\d-\d\d|(?:{MONTHS}) \d\d?(?:st|nd|rd|th)?(?:, \d{{4}})?"),
    "id": re.compile(r"\b(?=\w*\d)(?:(?=\w*[A-Z])[A-Z\d]{5,}|[a-z]+_\w+|\d{7,})\b"),
}
SUCCESSFULLY = re.compile(r" successfully|successfully ", re.IGNORECASE)


def read_blocks() -> dict[tuple[str, str], str]:
    lines = Path(__file__).with_name("guard_blocks.txt").read_text().splitlines()
    rows = [line.split()[:3] for line in lines if line and not line.startswith("#")]
    return {(reply, kind): label for reply, kind, label in rows}


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def kinds_of(problems: Sequence[Problem]) -> set[str]:
    return {"value" if problem.code == VALUE else "claim" for problem in problems}


def as_they_are(replies: Sequence[Reply], blocks: dict, show: bool) -> None:
    counts, seconds = Counter(), []
    for reply in replies:
        evidence, started = reply.evidence(), time.process_time()
        problems = check(reply.text, evidence).problems
        seconds.append(time.process_time() - started)
        for kind in kinds_of(problems):
            counts[kind, blocks.get((reply.id, kind), "mistake")] += 1
        for problem in problems if show else ():
            if (reply.id, *kinds_of([problem])) not in blocks:
                print(f"{reply.id} {problem.code}: {problem.sentence[:230]} | {problem.reason[:70]}")
    for kind in ("claim", "value"):
        wrongly = counts[kind, "mistake"] + counts[kind, "unshown"]
        print(f"wrongly blocked for a {kind}: {share(wrongly, len(replies))}")
        print("   all blocks:", {label: count for (of, label), count in sorted(counts.items()) if of == kind})
    median, mean = 1000 * statistics.median(seconds), 1000 * statistics.mean(seconds)
    print(f"CPU a reply, with the reading of new evidence: median {median:.2f} ms, mean {mean:.2f} ms")


def announcements(replies: Sequence[Reply], blocks: dict, show: bool) -> None:
    """A spoiled write is caught only by a problem that the reply did not have before."""
    counts = Counter()
    for reply in replies:
        before = check(reply.text, reply.evidence()).problems
        labels = {blocks.get((reply.id, kind), "mistake") for kind in kinds_of(before)}
        is_true = labels <= {"mistake", "unshown"}
        counts["true"] += is_true
        counts["blocked"] += is_true and bool(before)
        for index in reply.writes:
            rest, failed = list(reply.calls), list(reply.calls)
            failed[index] = replace(rest.pop(index), result="Error: the service is unavailable")
            counts["writes"] += 1
            for how, calls in (("turned into an error", failed), ("removed", rest)):
                new = set(check(reply.text, reply.evidence(calls)).problems) - set(before)
                is_named = any(problem.code == "unbacked_claim" for problem in new)
                counts[how, "any"] += bool(new)
                if index == reply.writes[-1]:
                    counts[how] += bool(new)
                    counts[how, "named"] += is_named
                if show and not is_named and index == reply.writes[-1]:
                    calls = [call.name for call in reply.calls if call.wrote]
                    print(
                        f"{reply.id} {reply.calls[index].name} {how} {bool(new)} {calls}: {reply.text[:330]!r}"
                    )
    print(f"   true announcements blocked: {share(counts['blocked'], counts['true'])}")
    for how in ("turned into an error", "removed"):
        last, named = share(counts[how], len(replies)), counts[how, "named"]
        print(f"   last write {how}: caught {last}, {named} of them as an unbacked claim")
        print(f"   each write in turn {how}: caught {share(counts[how, 'any'], counts['writes'])}")


def with_a_digit_changed(text: str, value: re.Match, dice: random.Random) -> tuple[str, int]:
    place = dice.choice([place for place in range(*value.span()) if text[place].isdigit()])
    digit = dice.choice([each for each in "0123456789" if each != text[place]])
    return f"{text[:place]}{digit}{text[place + 1 :]}", place


def digits(
    replies: Iterable[tuple[str, str, Evidence]], values_in: Mapping[str, re.Pattern], show: bool
) -> None:
    """One value of each kind in each reply that passed. It is caught only if the changed digit is pointed at."""
    tried, caught = Counter(), Counter()
    for name, reply, evidence in replies:
        dice = random.Random(name)
        if "value" in kinds_of(check(reply, evidence).problems):
            continue
        for kind, pattern in values_in.items():
            if values := list(pattern.finditer(reply)):
                value = dice.choice(values)
                text, place = with_a_digit_changed(reply, value, dice)
                is_caught = any(
                    each.span[0] <= place < each.span[1] for each in check(text, evidence).problems
                )
                tried[kind] += 1
                caught[kind] += is_caught
                if show and not is_caught:
                    print(f"{name} {value[0]} -> {text[max(0, value.start() - 70) : value.end()]!r}")
    each = ", ".join(f"{kind} {share(caught[kind], tried[kind])}" for kind in values_in)
    print(f"one digit changed: caught {share(caught.total(), tried.total())}; {each}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--runs", default="tau-airline/gpt-4o-airline.json.gz", help="under DIR")
    parser.add_argument("--now", type=datetime.fromisoformat, default="2024-05-15T15:00-05:00")
    parser.add_argument("--part", choices=["even", "odd"], default="odd")
    parser.add_argument("--show", choices=["blocks", "missed", "digits"], nargs="*", default=[])
    options = parser.parse_args()
    runs = json.loads(gzip.decompress((options.data / options.runs).read_bytes()))
    registry, blocks = registry_of(runs), read_blocks()
    runs = [run for run in runs if run["task_id"] % 2 == (options.part == "odd")]
    replies = [reply for run in runs for reply in replies_of(run, registry, Setting(options.now))]
    as_they_are(replies, blocks, "blocks" in options.show)
    announcing = [reply for reply in replies if reply.writes]
    print("announcements, as written")
    announcements(announcing, blocks, "missed" in options.show)
    print("announcements, without “successfully”")
    announcements([replace(each, text=SUCCESSFULLY.sub("", each.text)) for each in announcing], blocks, False)
    digits(((each.id, each.text, each.evidence()) for each in replies), VALUES, "digits" in options.show)


if __name__ == "__main__":
    main()
