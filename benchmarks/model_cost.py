"""Model calls and input tokens a turn on the bundled shop, as the talk and the user's records grow.

A scripted model stands in, since the prompt does not depend on who reads it. The count covers the
instructions, the data and the answer's schema, with SmolLM2's tokenizer, which spends a token on every digit.
"""

import asyncio
import json
import random
import statistics
import string
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache

from huggingface_hub import hf_hub_download
from pydantic_ai import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel
from tokenizers import Tokenizer

from onrecord import App
from onrecord.examples import shop

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"


def claim(kind, name=None, target=None, **values):
    return {"kind": kind, "name": name, "target": target, "values": values}


# Each message with its reading. Those with none are read by code.
TALK = {
    "hello there, which orders do I have?": claim("list_records", "order"),
    "where is order A-18 at the moment?": claim("act", "order_status", "A-18"),
    "I'd like some money back on A-17, the lid is cracked": claim("act", "refund", "A-17"),
    "2": None,
    "yes, but make it 1 dollar": claim("correct", "refund", amount="1"),
    "and send A-18 to 4 Mill Lane, Leeds": claim(
        "act", "change_address", "A-18", address="4 Mill Lane, Leeds"
    ),
    "on reflection, drop all of that": claim("withdraw", "all"),
    "how much did I pay for A-19?": claim("ask_record", "paid", "A-19"),
    "please refund 0.10 on A-19": claim("act", "refund", "A-19", amount="0.10"),
    "yes": None,
}
ALPHABETS = {
    "letters": string.ascii_lowercase + "    ",
    "symbols": string.ascii_letters + string.digits + string.punctuation,
    "Chinese": "".join(map(chr, range(0x4E00, 0x5E00))),
}


@dataclass
class Cost:
    calls: list[int] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)
    prefixes: set[str] = field(default_factory=set)


def shop_with(model) -> App:
    app = App([shop.orders], db="sqlite://", model=model)
    app.tool(changes=False, examples=shop.order_status.examples)(shop.order_status.function)
    return app


async def stock(app: App, orders: int = 3, padding=lambda: "") -> None:
    goods = [
        ("blue kettle", "delivered", 60),
        ("desk lamp", "being packed", 34),
        ("headphones", "on its way", 129),
    ]
    for index in range(orders):
        item, status, paid = goods[index % 3]
        order = shop.Order(
            number=f"A-{17 + index}",
            item=item + padding(),
            status=status,
            address="12 Harbour Road, Portland" + padding(),
            paid=Decimal(paid),
        )
        await app.put(shop.orders, order.number, order, owner="ada")


@cache
def _tokenizer():
    return Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json")).compile()


def count(text: str) -> int:
    return len(_tokenizer().encode(text).ids)


async def measure(orders: int, turns: int, noise: str | None = None) -> Cost:
    """With `noise`, each record's texts get 2,000 random characters of that alphabet."""
    cost, dice = Cost(), random.Random(0)

    def read(messages, info):
        data = messages[-1].parts[-1].content
        schema = json.dumps(info.model_request_parameters.output_object.json_schema, separators=(",", ":"))
        cost.prefixes.add(info.instructions + schema)
        cost.tokens.append(count(info.instructions + schema + data))
        words = json.loads(data)["message"]
        return ModelResponse([TextPart(json.dumps({"moves": [{"words": words, **TALK[words]}]}))])

    app = shop_with(FunctionModel(read))
    await stock(app, orders, lambda: "".join(dice.choices(ALPHABETS[noise], k=2000)) if noise else "")
    chat = app.conversation("c1", user="ada")
    for turn in range(turns):
        cost.calls.append((await chat.say(list(TALK)[turn % len(TALK)])).model_calls)
    await app.close()
    return cost


async def main() -> None:
    print(
        "| Orders | Turns | Calls a turn, mean (most) | Input tokens a call, median (most) |\n|---|---|---|---|"
    )
    for orders, turns, noise in [(3, 10, None), (3, 500, None), (2000, 100, None)] + [
        (200, 30, noise) for noise in ALPHABETS
    ]:
        cost = await measure(orders, turns, noise)
        print(
            f"| {orders:,}{f', each with 4,000 random characters ({noise})' if noise else ''} | {turns} "
            f"| {statistics.mean(cost.calls):.1f} ({max(cost.calls)}) "
            f"| {statistics.median(cost.tokens):,.0f} ({max(cost.tokens):,}) |"
        )
    [prefix] = cost.prefixes
    print(f"\nThe stable prefix is {count(prefix)} tokens.")


if __name__ == "__main__":
    asyncio.run(main())
