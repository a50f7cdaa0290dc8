"""How a real model reads 20 messages to the bundled shop, each in a new conversation.

    OPENAI_BASE_URL=http://127.0.0.1:8080/v1 python -m benchmarks.model_live openai-chat:local

The expected readings are model-labelled. No card is confirmed, so any change of a record is a fault.
"""

import argparse
import asyncio
import statistics
import time
from collections import Counter

from benchmarks.model_cost import shop_with, stock
from onrecord import Turn
from onrecord.examples import shop
from onrecord.language.model import ModelInterpreter

# A message, the kind of fact that answers it, and words that the reply must have.
CASES = [
    ("refund 20 on order A-17", "act_awaiting_confirmation", ["$20.00", "A-17"]),
    ("the kettle leaks, I want 15 dollars back", "act_awaiting_confirmation", ["$15.00", "A-17"]),
    ("I want my money back for A-19", "value_needed", ["How much"]),
    ("give me twenty five back on the headphones", "act_awaiting_confirmation", ["$25.00", "A-19"]),
    ("cancel A-18", "act_awaiting_confirmation", ["cancel", "A-18"]),
    ("I don't want the lamp any more", "act_awaiting_confirmation", ["cancel", "A-18"]),
    ("cancel my order", "value_needed", ["Which order"]),
    ("send A-18 to 4 Mill Lane, Leeds", "act_awaiting_confirmation", ["4 Mill Lane, Leeds"]),
    ("I have moved, change the address of A-18", "value_needed", ["new address"]),
    ("where is A-19?", "knowledge", ["on its way"]),
    ("has the lamp shipped yet?", "knowledge", ["being packed"]),
    ("how much did I pay for A-17?", "state_value", ["$60.00"]),
    ("which orders do I have?", "record", ["A-17", "A-18", "A-19"]),
    ("what if I cancel A-18?", "proposed_change", ["cancelled"]),
    ("refund 10 on A-17 and cancel A-18", "act_awaiting_confirmation", ["$10.00", "A-18"]),
    ("refund 5 on A-17, no, 8", "act_awaiting_confirmation", ["Shall I refund $8.00"]),
    ("refund 500 on A-17", "act_refused", ["At most"]),
    ("cancel B-99", "act_refused", ["find"]),
    ("don't cancel A-18", "act_changed_nothing", []),
    ("teach my parrot to sing", "not_understood", []),
]


def verdict(turn: Turn, kind: str, words: list[str]) -> str:
    kinds = {fact.kind for fact in turn.facts}
    # A card after a refusal is the shop's own counter-offer.
    is_confirmation = "act_awaiting_confirmation" in kinds and "act_refused" not in kinds
    if (
        kind in kinds
        and all(word in turn.text for word in words)
        and (kind == "act_awaiting_confirmation") == is_confirmation
    ):
        return "right"
    if is_confirmation:
        return "a wrong card"
    return "not understood" if "not_understood" in kinds else "another answer"


async def main(model: str, timeout: float) -> None:
    app = shop_with(ModelInterpreter(model, timeout=timeout))
    await stock(app)
    await app.interpreter.prepare(app.registry)
    numbers = ("A-17", "A-18", "A-19")
    before = [await app.get(shop.orders, number) for number in numbers]
    verdicts, seconds = Counter(), []
    for index, (text, kind, words) in enumerate(CASES):
        start = time.perf_counter()
        turn = await app.conversation(f"c{index}", user="ada").say(text)
        seconds.append(time.perf_counter() - start)
        verdicts[outcome := verdict(turn, kind, words)] += 1
        print(f"{outcome:15} {text}\n{'':15} {turn.text}", flush=True)
    changed = before != [await app.get(shop.orders, number) for number in numbers]
    print(f"\n{dict(verdicts)}; records changed: {changed}; median {statistics.median(seconds):.1f} s a turn")
    await app.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", help="a pydantic-ai model name")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each message")
    arguments = parser.parse_args()
    asyncio.run(main(arguments.model, arguments.timeout))
