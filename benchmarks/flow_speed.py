"""Times a turn plus an admission against one in-memory step of Burr, and checks that cost grows linearly.

Run with `python -m benchmarks.flow_speed`. It exits 1 if a target is missed.
"""

import json
import math
import sys
import time
from collections.abc import Callable
from itertools import cycle, pairwise

from burr.core import ApplicationBuilder, State, action, default, when

from onrecord.flow import Digression, Flow, Repair, Stack, Stage, intent, is_true

STEPS, DIGRESSIONS = 20, 5
SIZES = (20, 200, 2000)
SPEEDUP_NEEDED = 2
EXPONENT_ALLOWED = 1.3  # of cost against size: 1 is linear, 2 quadratic, and a colder cache adds a little
ROUNDS = 15

Work = Callable[[], object]


def chain(size: int) -> Flow:
    """Stages in a row, each of which can escalate to one shared desk."""
    give_up = Repair(escalate_after=10**9, escalate_to="desk")
    stages = [
        Stage(f"s{n}", collect=[f"slot{n}"], allow=[f"tool{n}"], next=f"s{n + 1}", repair=give_up)
        for n in range(size - 2)
    ]
    asides = [
        Digression(f"aside{n}", [Stage(f"a{n}", done=is_true(f"over{n}"))], trigger=intent(f"aside{n}"))
        for n in range(DIGRESSIONS)
    ]
    return Flow(
        "chain",
        [*stages, Stage(f"s{size - 2}", terminal=True), Stage("desk", terminal=True)],
        digressions=asides,
    )


def conversation(flow: Flow) -> Work:
    """Each call is a turn that fills a slot, finishes a stage and admits the next stage's tool."""
    start = Stack(flow)
    stack = start
    turns = cycle([(n, {f"slot{n}": "value"}, f"tool{n + 1}") for n in range(len(flow.steps) - 3)])

    def turn() -> None:
        nonlocal stack
        n, values, tool = next(turns)
        if n == 0:
            stack = start.copy()
        stack.write(values)
        stack.turn()
        if not stack.admits(tool):
            raise AssertionError(stack)

    return turn


def stalling(flow: Flow) -> Work:
    """Each call is a turn that brings nothing new, halfway through the flow, and an admission."""
    stack = Stack(flow, values={f"slot{n}": "value" for n in range(STEPS // 2)})
    tool = f"tool{STEPS // 2}"
    return lambda: (stack.turn(), stack.admits(tool))


def burr_steps() -> Work:
    """A ring of the same size, in which each node can also leave for each digression."""

    @action(reads=[], writes=["slot"])
    def node(state: State) -> State:
        return state.update(slot="value")

    main, asides = [f"s{n}" for n in range(STEPS)], [f"aside{n}" for n in range(DIGRESSIONS)]
    edges = [(name, aside, when(intent=aside)) for name in main for aside in asides]
    edges += [(*pair, default) for pair in pairwise([*main, main[0]])]
    edges += [(aside, main[0], default) for aside in asides]
    builder = ApplicationBuilder().with_actions(**dict.fromkeys([*main, *asides], node))
    return builder.with_transitions(*edges).with_state(intent=None).with_entrypoint(main[0]).build().step


def workloads(size: int) -> dict[str, Work]:
    flow = chain(size)
    filled = {f"slot{n}": "value" for n in range(size - 1)}
    halfway = Stack(flow, values=dict(list(filled.items())[: size // 2]))
    saved = json.dumps(halfway.dump())

    def stored_turn() -> None:
        stack = Stack.load(flow, json.loads(saved))
        stack.write({f"slot{size // 2}": "value"})
        stack.turn()
        stack.admits("tool0")
        json.dumps(stack.dump())

    return {
        "load, turn, admit, save": stored_turn,
        "settle every step at once": lambda: Stack(flow, values=filled),
        "copy and fingerprint": lambda: halfway.copy().fingerprint(),
        "compile": lambda: chain(size),
    }


def microseconds(works: list[Work], calls: list[int]) -> list[float]:
    """The best CPU time per call of each. Rounds are interleaved, so that all meet the same machine load."""
    best = [float("inf")] * len(works)
    for _ in range(ROUNDS):
        for index, (work, count) in enumerate(zip(works, calls, strict=True)):
            started = time.process_time()
            for _ in range(count):
                work()
            best[index] = min(best[index], (time.process_time() - started) / count * 1e6)
    return best


def main() -> int:
    flow = chain(STEPS)
    burr, *ours = microseconds([burr_steps(), stalling(flow), conversation(flow)], [900] * 3)
    print(
        f"{STEPS} steps, {DIGRESSIONS} digressions; the target for a turn and an admission is {SPEEDUP_NEEDED}x"
    )
    print(f"  {'one step of Burr':<40}{burr:6.1f} µs")
    for name, cost in zip(
        ("turn and admission", "write, turn that latches, and admission"), ours, strict=True
    ):
        print(f"  {name:<40}{cost:6.1f} µs   {burr / cost:.1f}x")
    met = burr / ours[0] >= SPEEDUP_NEEDED

    print(f"\n{'µs, by number of steps':<28}{''.join(f'{size:>10}' for size in SIZES)}")
    by_size = [workloads(size) for size in SIZES]
    for name in by_size[0]:
        times = microseconds([works[name] for works in by_size], [SIZES[-1] // size for size in SIZES])
        exponent = math.log(times[-1] / times[-2], SIZES[-1] / SIZES[-2])
        print(f"  {name:<26}{''.join(f'{cost:>10.0f}' for cost in times)}   exponent {exponent:.2f}")
        met = met and exponent <= EXPONENT_ALLOWED
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
