"""How well the local interpreter finds the operation, on banking77 and clinc150 with 10 examples each.

    python -m benchmarks.routing --data DIR

Each intent becomes a tool, and each held-out message opens a new conversation through `chat.say`.
The data sets are by Casanueva et al. (PolyAI, 2020) and Larson et al. (Clinc, 2019).
"""

import argparse
import asyncio
import csv
import re
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from onrecord import App, Turn

SETS = ("banking77", "clinc150")
OUT_OF_SCOPE = "oos"


def read_rows(path: Path) -> list[tuple[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return [(row["text"], re.sub(r"\W", "", row["label"])) for row in csv.DictReader(file)]


def build_app(rows: list[tuple[str, str]], db: str, ran: list[str], *, changes: bool) -> App:
    examples = defaultdict(list)
    for text, intent in rows:
        examples[intent].append(text)
    app = App([], db=db)

    def add_tool(intent: str) -> None:
        @app.tool(name=intent, examples=examples[intent], changes=changes)
        def tool() -> str:
            ran.append(intent)
            return "Here it is."

    for intent in examples:
        add_tool(intent)
    return app


def judge(turn: Turn, ran: list[str], intent: str) -> str:
    """A message that starts any wrong operation is wrong, even if it also starts the right one."""
    started = {*ran, *(card.operation for card in turn.cards if card.kind == "confirm_command")}
    # Every app has a built-in request for a person, which these apps refuse.
    started |= {"hand_off" for fact in turn.facts if fact.kind == "act_refused" and fact.code == "no_handoff"}
    offered = {option.id for card in turn.cards if card.kind == "single_select" for option in card.options}
    if started - {intent}:
        return "wrong"
    if offered:
        return "right by card" if intent in offered | started else "missed by card"
    if started:
        return "right"
    return "not understood" if any(fact.kind == "not_understood" for fact in turn.facts) else "unanswered"


async def measure(folder: Path, *, changes: bool, verbose: bool) -> None:
    ran: list[str] = []
    in_scope, out_of_scope, milliseconds = Counter[str](), Counter[str](), []
    with tempfile.TemporaryDirectory() as scratch:
        taught = read_rows(folder / "train.csv")
        app = build_app(taught, f"sqlite:///{scratch}/routing.db", ran, changes=changes)
        began = time.perf_counter()
        await app.interpreter.prepare(app.registry)
        start_up = time.perf_counter() - began
        for number, (text, intent) in enumerate(read_rows(folder / "val.csv")):
            ran.clear()
            # Processor time, so that other programs on the machine do not count.
            began = time.process_time()
            turn = await app.conversation(f"c{number}", user=f"u{number}").say(text)
            milliseconds.append(1000 * (time.process_time() - began))
            verdict = judge(turn, ran, intent)
            (out_of_scope if intent == OUT_OF_SCOPE else in_scope)[verdict] += 1
            if verbose and not verdict.startswith("right"):
                print(f"{verdict}\t{intent}\t{ran}\t{text!r}", file=sys.stderr)
        await app.close()

    def share(*verdicts: str) -> str:
        return f"{sum(in_scope[each] for each in verdicts) / in_scope.total():.1%}"

    kind = "confirmed changes" if changes else "look-ups"
    print(f"{folder.name} as {len({intent for _, intent in taught})} {kind}, {in_scope.total()} messages")
    print(f"  reach the right operation   {share('right', 'right by card')}  (goal: at least 92%)")
    print(f"  go straight to a wrong one  {share('wrong')}  (at most 4%)")
    print(f"  need the choice card        {share('right by card', 'missed by card')}  (at most 25%)")
    print(f"  start nothing               {share('not understood', 'unanswered')}")
    if out_of_scope:
        caught = out_of_scope["not understood"] / out_of_scope.total()
        print(f"  out of scope, not understood  {caught:.1%} of {out_of_scope.total()}  (at least 75%)")
    median, mean = statistics.median(milliseconds), statistics.mean(milliseconds)
    print(
        f"  CPU for a turn: median {median:.1f} ms, mean {mean:.1f} ms (under 10); start-up {start_up:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--data", type=Path, required=True, help="holds banking77/ and clinc150/")
    parser.add_argument(
        "--changes", action="store_true", help="make the tools changes that need confirmation"
    )
    parser.add_argument("--verbose", action="store_true", help="list each miss on stderr")
    options = parser.parse_args()
    for name in SETS:
        if not (options.data / name / "train.csv").is_file():
            parser.error(f"{options.data} has no {name}/train.csv")
        asyncio.run(measure(options.data / name, changes=options.changes, verbose=options.verbose))


if __name__ == "__main__":
    main()
