"""Times a turn plus an admission against one in-memory step of Burr, and checks that cost grows linearly.

Run with `python -m benchmarks.flow_speed`. It exits 1 if a target is missed.
"""

import json
import sys
import time
from collections.abc import Callable
from itertools import cycle, pairwise

from burr.core import ApplicationBuilder, State, action, default, when

from onrecord.flow import Digression, Flow, Repair, Stack, Stage, intent, is_true

STEPS, DIGRESSIONS = 20, 5
SIZES = (20, 200, 2000)
SPEEDUP_NEEDED = 2
GROWTH_ALLOWED = 1.5  # cost per step may rise this much across a tenfold size, for caches and noise
ROUNDS = 15

Work = Callable[[], object]


def chain(size: int) -> Flow:
    stages = [
        Stage(f"s{n}", collect=[f"slot{n}"], allow=[f"tool{n}"], next=f"s{n + 1}", repair=Repair())
        for n in range(size - 1)
    ]
    asides = [
        Digression(f"aside{n}", [Stage(f"a{n}", done=is_true(f"over{n}"))], trigger=intent(f"aside{n}"))
        for n in range(DIGRESSIONS)
    ]
    return Flow("chain", [*stages, Stage(f"s{size - 1}", terminal=True)], digressions=asides)


def conversation(flow: Flow) -> Work:
    """Each call is a turn that fills a slot, finishes a stage and admits the next stage's tool."""
    start = Stack(flow)
    stack = start
    turns = cycle([(n, {f"slot{n}": "value"}, f"tool{n + 1}") for n in range(len(flow.steps) - 2)])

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
    ours, burr = microseconds([conversation(chain(STEPS)), burr_steps()], [900, 900])
    print(f"{STEPS} steps, {DIGRESSIONS} digressions")
    print(f"  write, turn and admission {ours:8.1f} µs")
    print(f"  one step of Burr          {burr:8.1f} µs   {burr / ours:.1f}x (target {SPEEDUP_NEEDED}x)")
    met = burr / ours >= SPEEDUP_NEEDED

    print(f"\n{'µs, by number of steps':<28}{''.join(f'{size:>10}' for size in SIZES)}")
    by_size = [workloads(size) for size in SIZES]
    for name in by_size[0]:
        times = microseconds([works[name] for works in by_size], [SIZES[-1] // size for size in SIZES])
        per_step = [cost / size for cost, size in zip(times, SIZES, strict=True)]
        linear = all(larger <= smaller * GROWTH_ALLOWED for smaller, larger in pairwise(per_step))
        print(
            f"  {name:<26}{''.join(f'{cost:>10.0f}' for cost in times)}   {'linear' if linear else 'STEEPER'}"
        )
        met = met and linear
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
