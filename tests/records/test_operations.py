"""What an operation can be: nested records, several targets, outside data, options, money and wording."""

import os
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from types import SimpleNamespace
from typing import Annotated

import pytest
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from onrecord import (
    Act,
    Context,
    Correction,
    Currency,
    Described,
    Implied,
    Internal,
    Loaded,
    Money,
    Question,
    Refuse,
    UnknownCase,
    Workflow,
)
from tests.rentals import fact, facts, kinds


class Size(Enum):
    SMALL = "small"
    EXTRA_LARGE = "extra_large"


class Item(BaseModel):
    name: str
    size: Size = Size.SMALL
    cost: Internal[int] = 7331


class Address(BaseModel):
    street: str
    postcode: Annotated[str, Field(min_length=4)]


class Order(BaseModel):
    wallet_id: str = "main"
    items: list[Item] = []
    address: Address | None = None
    deliver_on: date | None = None
    touched_at: datetime | None = None
    code: str = ""
    total: Annotated[Decimal, Currency("EUR")] = Decimal(30)
    risk: Annotated[int, Internal] = 4242


class Wallet(BaseModel):
    balance: Money


@pytest.fixture
async def shop(make_app):
    orders, wallets = Workflow("order", Order), Workflow("wallet", Wallet)
    app = make_app(orders, wallets)
    await app.put(
        orders, "O-1", Order(items=[Item(name=name) for name in ("hat", "lamp", "scarf")]), owner="ada"
    )
    for name, amount in (("main", 100), ("savings", 5)):
        await app.put(wallets, name, Wallet(balance=Money(amount, "EUR")), owner="ada")
    chat = app.conversation("c", user="ada")

    async def confirm(*moves):
        return await chat.click((await chat.submit(*moves)).cards[0].id, "confirm")

    return SimpleNamespace(app=app, orders=orders, wallets=wallets, chat=chat, confirm=confirm)


def changes(turn):
    return [
        each.model_dump(mode="json", exclude={"kind", "case_ref"}) for each in facts(turn, "proposed_change")
    ]


async def test_a_nested_change_has_a_path_for_programs_and_words_for_people(shop):
    @shop.orders.operation
    def change_size(order: Order, size: Size):
        order.items[1].size = size

    asked = await shop.chat.submit(Act("change_size"))
    assert [(each.id, each.label) for each in asked.cards[0].options] == [
        ("small", "Small"),
        ("extra_large", "Extra large"),
    ]
    turn = await shop.chat.click(asked.cards[0].id, "extra_large")
    assert changes(turn) == [{"field": "items.1.size", "before": "small", "after": "extra_large"}]
    assert "item 2 size would go from small to extra large" in turn.text


async def test_removing_an_item_does_not_rewrite_the_others_or_show_internal_fields(shop):
    @shop.orders.operation
    def remove_item(order: Order):
        del order.items[0]
        order.risk += 1

    turn = await shop.chat.submit(Act("remove_item"), Question(), Question(fields=["risk", "items.0.cost"]))
    assert changes(turn) == [{"field": "items.0", "before": {"name": "hat", "size": "small"}}]
    done = await shop.chat.click(turn.cards[0].id, "confirm")
    wire = turn.model_dump_json(exclude={"id"}) + done.model_dump_json()
    assert not any(secret in wire for secret in ("risk", "cost", ":4242", ":4243", ":7331", " 4242", " 7331"))
    assert (await shop.app.get(shop.orders, "O-1")).risk == 4243


async def test_missing_values_are_asked_for_one_at_a_time(shop):
    @shop.orders.operation
    def deliver(order: Order, address: Address, day: date, signature: bool, code: str = "none"):
        order.address, order.deliver_on, order.code = address, day, code

    turn = await shop.chat.submit(Act("deliver"))
    assert fact(turn, "value_needed").arguments == ["address", "day", "signature"]
    assert turn.text.endswith("What is the street?")
    turn = await shop.chat.submit(Correction({"address": {"street": "1 High St", "postcode": "9"}}))
    assert turn.text == "The postcode is too short: the minimum length is 4. What is the postcode?"
    await shop.chat.submit(Correction({"address": {"postcode": "9000"}}))
    turn = await shop.chat.submit(Act("deliver", None, {"day": "2027-04-02"}))
    assert turn.cards[0].kind == "boolean"
    [card] = (await shop.chat.click(turn.cards[0].id, "true")).cards
    assert "address: 1 High St, 9000; day: Friday, April 2, 2027; signature: yes" in card.question


async def test_a_rejected_optional_value_is_not_replaced_by_its_default(shop):
    @shop.orders.operation(confirm=False)
    def set_code(order: Order, code: str, repeat: Annotated[int, Field(le=3)] = 1):
        order.code = code * repeat

    await shop.chat.submit(Act("set_code", None, {"repeat": 9}))
    assert fact(await shop.chat.submit(Correction({"code": "x"})), "value_needed").arguments == ["repeat"]


async def test_the_card_and_the_effect_get_the_value_as_validated(shop):
    sent = []

    @shop.wallets.operation
    def top_up(wallet: Wallet, amount: Annotated[int, AfterValidator(lambda amount: amount + 2)]):
        wallet.balance += Money(amount, "EUR")

    top_up.effect(lambda wallet, amount: sent.append((wallet.balance.amount, amount)))
    turn = await shop.confirm(Act("top_up", "main", {"amount": 23}))
    assert (turn.receipts[0].text, sent) == ("Topped up 25 on wallet main.", [(100, 25)])


@pytest.fixture
def transfer(shop):
    @shop.wallets.operation
    def transfer(source: Wallet, destination: Wallet, amount: Money):
        source.balance -= amount
        destination.balance += amount


async def test_two_records_change_together(shop, transfer):
    asked = await shop.chat.submit(Act("transfer", None, {"destination": "savings", "amount": 15}))
    assert fact(asked, "value_needed").arguments == ["source"]
    turn = await shop.chat.click(asked.cards[0].id, "main")
    assert turn.cards[0].question == "Shall I transfer €15.00 from wallet main to wallet savings?"
    assert [each.case_ref.case_id for each in facts(turn, "proposed_change")] == ["main", "savings"]
    assert len((await shop.chat.click(turn.cards[0].id, "confirm")).receipts[0].event_ids) == 2
    assert [(await shop.app.get(shop.wallets, name)).balance.amount for name in ("main", "savings")] == [
        85,
        20,
    ]


async def test_a_change_to_the_second_record_makes_the_card_stale(shop, transfer):
    [card] = (await shop.chat.submit(Act("transfer", "main", {"destination": "savings", "amount": 15}))).cards
    await shop.app.put(shop.wallets, "savings", Wallet(balance=Money(6, "EUR")))
    assert fact(await shop.chat.click(card.id, "confirm"), "act_refused").code == "card_stale"


async def test_further_targets_must_be_distinct_and_owned(shop, transfer):
    await shop.app.put(shop.wallets, "theirs", Wallet(balance=Money(6, "EUR")), owner="bob")
    turn = await shop.chat.submit(
        *(Act("transfer", "main", {"destination": to, "amount": 1}) for to in ("main", "theirs"))
    )
    assert [each.code for each in facts(turn, "act_refused")] == ["same_case", "not_found"]


async def test_euros_never_pass_for_dollars(shop, transfer):
    @shop.orders.operation
    def refund(order: Order, amount: Decimal):
        order.total -= amount

    dollars = Money(5, "USD")
    turn = await shop.chat.submit(
        Act("transfer", "main", {"destination": "savings", "amount": dollars}),
        Act("refund", None, {"amount": dollars}),
    )
    assert [each.reason for each in facts(turn, "value_needed")] == [
        "The amount must be in EUR, not USD."
    ] * 2
    turn = await shop.chat.submit(Act("refund", None, {"amount": Money(5, "EUR")}))
    assert "from €30.00 to €25.00" in turn.text


async def test_an_implied_target_is_never_asked_for(shop):
    @shop.orders.operation
    def pay(order: Order, wallet: Annotated[Wallet, Implied("wallet_id")]):
        wallet.balance -= Money(order.total, "EUR")
        order.code = "paid"

    await shop.confirm(Act("pay"))
    assert (await shop.app.get(shop.wallets, "main")).balance == Money(70, "EUR")


async def test_time_and_ids_are_frozen_on_the_card(shop, clock):
    @shop.orders.operation(sets=["stamped"])
    def stamp(order: Order, ctx: Context):
        order.touched_at, order.code = ctx.now, ctx.new_id()
        ctx.disclose("You pay {fee}.", fee=Money(2, "EUR"))
        ctx.set("stamped", ctx.user)

    @shop.app.tool(changes=False)
    def who_stamped(ctx: Context):
        return ctx.state.get("stamped", "nobody")

    turn, then = await shop.chat.submit(Act("stamp"), Act("who_stamped")), clock.now
    assert (turn.cards[0].disclosures, fact(turn, "knowledge").text) == (("You pay €2.00.",), "Nobody.")
    assert "You pay €2.00." in turn.text
    clock.advance(minutes=5)
    await shop.chat.click(turn.cards[0].id, "confirm")
    order = await shop.app.get(shop.orders, "O-1")
    assert (order.touched_at, order.code) == (then, changes(turn)[1]["after"])
    assert fact(await shop.chat.submit(Act("who_stamped")), "knowledge").text == "Ada."


async def test_loaded_data_is_fetched_again_on_confirming(shop):
    prices = iter([10, 12, 12, 12])

    @shop.orders.operation
    def reprice(order: Order, price: Loaded[int]):
        order.total = Decimal(price)

    @reprice.load
    async def current_price(order: Order):
        return next(prices)

    turn = await shop.confirm(Act("reprice"))
    assert (fact(turn, "act_refused").code, changes(turn)[0]["after"]) == ("card_stale", "12")
    assert len((await shop.chat.click(turn.cards[0].id, "confirm")).receipts) == 1


@pytest.fixture
def add_items(shop):
    stock = {
        f"{colour}-{thing}": f"{colour} {thing}"
        for colour in ("red", "blue", "green")
        for thing in ("mug", "pen", "cap")
    }

    @shop.orders.operation
    def add_items(order: Order, items: list[str]):
        order.items += [Item(name=name) for name in items]

    add_items.options("items")(lambda order: stock)


async def test_many_options_are_narrowed_by_asking(shop, add_items):
    assert (await shop.chat.submit(Act("add_items"))).cards == ()
    [choice] = (await shop.chat.submit(Correction({"items": "blue"}))).cards
    assert [each.id for each in choice.options] == ["blue-mug", "blue-pen", "blue-cap"]
    await shop.chat.submit(Correction({"items": "the pen"}))
    [card] = (await shop.chat.submit(Correction({"items": Described("also that green cap")}, add=True))).cards
    assert card.question == "Shall I add the items on order O-1 (items: blue pen and green cap)?"


async def test_a_value_outside_the_options_is_rejected(shop, add_items):
    turn = await shop.chat.submit(Act("add_items", None, {"items": ["red-mug", "gold-mug"]}))
    assert fact(turn, "value_needed").reason == "That isn't one of the options for the items."


@pytest.mark.parametrize("by_effect", [False, True])
async def test_a_counter_offer_is_a_refusal_and_then_a_card(shop, by_effect):
    def check(day):
        if day.day == 2:
            raise Refuse("full", "That day is full.", instead={"day": date(2027, 4, 3)})

    @shop.orders.operation(confirm=False)
    def schedule(order: Order, day: date, code: str):
        order.deliver_on, order.code = day, code
        if not by_effect:
            check(day)

    schedule.effect(check)
    turn = await shop.chat.submit(Act("schedule", None, {"day": "2027-04-02", "code": "kept"}))
    assert kinds(turn)[:2] == ["act_refused", "act_awaiting_confirmation"]
    await shop.chat.click(turn.cards[0].id, "confirm")
    order = await shop.app.get(shop.orders, "O-1")
    assert (order.deliver_on, order.code) == (date(2027, 4, 3), "kept")


async def test_confirmation_can_depend_on_the_values_and_insist_on_a_click(shop):
    @shop.orders.operation(confirm=lambda amount: "click" if amount > 10 else False)
    def discount(order: Order, amount: int):
        order.total -= amount

    assert kinds(await shop.chat.submit(Act("discount", None, {"amount": 1}))) == ["operational_outcome"]
    [card] = (await shop.chat.submit(Act("discount", None, {"amount": 11}))).cards
    turn = await shop.chat.say("yes")
    assert (turn.cards, turn.receipts) == ((card,), ())
    assert kinds(await shop.chat.say("no")) == ["instruction_declined"]


async def test_an_operation_words_its_own_card_and_receipt(shop):
    @shop.orders.operation(
        subject=lambda order: f"your {len(order.items)} items",
        card="Bring {subject} on {day}?",
        receipt=lambda order: f"See you on the {order.deliver_on.day}nd",
        nothing_changed="That is the day already.",
        claims=["future_notification"],
    )
    def schedule(order: Order, day: date):
        order.deliver_on = day

    act = Act("schedule", None, {"day": date(2027, 4, 2)})
    turn = await shop.chat.submit(act)
    assert turn.cards[0].question == "Bring your 3 items on Friday, April 2, 2027?"
    assert fact(turn, "act_awaiting_confirmation").subject == "your 3 items"
    [receipt] = (await shop.chat.click(turn.cards[0].id, "confirm")).receipts
    assert (receipt.text, receipt.claims) == ("See you on the 2nd.", ("update", "future_notification"))
    assert fact(await shop.chat.submit(act), "act_changed_nothing").explanation == "That is the day already."


class Ticket(BaseModel):
    model_config = ConfigDict(frozen=True)
    number: str = Field(alias="ticketNumber")
    closed: bool = False


async def test_a_created_record_exists_only_once_its_effect_succeeded(make_app):
    tickets = Workflow("ticket", Ticket, id="number", outcome=lambda ticket: ticket.closed)
    refusals, seen = [Refuse("down")], []

    @tickets.operation(creates=True, confirm=False)
    def open_ticket(number: str) -> Ticket:
        return Ticket(ticketNumber=number)

    @open_ticket.effect
    def announce(new: Ticket):
        seen.append(new.number)
        if refusals:
            raise refusals.pop()

    @tickets.operation(confirm=False)
    def close(ticket: Ticket) -> Ticket:
        return ticket.model_copy(update={"closed": True})

    app = make_app(tickets)
    chat, opening = app.conversation("c", user="ada"), Act("open_ticket", None, {"number": "T-1"})
    assert [each.code for each in facts(await chat.submit(opening, Act("close")), "act_refused")] == [
        "down",
        "prerequisite_failed",
    ]
    with pytest.raises(UnknownCase):
        await app.get(tickets, "T-1")
    turn = await chat.submit(opening, Act("close"))
    assert [each.claims for each in turn.receipts] == [("creation", "submission"), ("update", "completion")]
    assert (
        fact(await app.conversation("d", user="bob").submit(opening), "act_refused").code == "already_exists"
    )
    assert seen == ["T-1", "T-1"]


async def test_a_shared_record_can_be_read_by_all_and_changed_by_none(make_app):
    catalogue, orders = Workflow("product", Item, label="{name}", shared=True), Workflow("order", Order)

    @orders.operation(confirm=False)
    def add(order: Order, product: Item, rename: bool = False):
        order.items.append(product)
        product.name += "!" * rename

    app = make_app(catalogue, orders)
    await app.put(catalogue, "P-1", Item(name="desk lamp"))
    await app.put(orders, "O-1", Order(), owner="ada")
    turn = await app.conversation("c", user="ada").submit(
        Act("add", None, {"product": "lamp"}), Act("add", None, {"product": "P-1", "rename": True})
    )
    assert kinds(turn) == ["operational_outcome", "act_refused"]
    assert (await app.get(catalogue, "P-1")).name == "desk lamp"


class Rounded(BaseModel):
    price: Annotated[Decimal, AfterValidator(round)] = Decimal(1)


async def test_a_value_that_the_record_rounds_is_shown_and_sent_as_it_is_stored(make_app):
    things, sent = Workflow("thing", Rounded, phase=lambda thing: {1: "new", 23: "priced"}[thing.price]), []

    @things.operation
    def set_price(thing: Rounded, price: Decimal):
        thing.price = price

    set_price.effect(lambda price: sent.append(price))
    app = make_app(things)
    await app.put(things, "T-1", Rounded(), owner="ada")
    chat = app.conversation("c", user="ada")
    turn = await chat.click(
        (await chat.submit(Act("set_price", None, {"price": "23.4"}))).cards[0].id, "confirm"
    )
    assert (turn.receipts[0].text, sent) == ("Set the price on thing T-1 to 23.", [23])

    await app.put(things, "T-1", Rounded(price=5))
    assert fact(await chat.submit(Question(target="T-1")), "act_refused").code == "operation_error"


TAGS = """
import asyncio, sys
from pydantic import BaseModel
from onrecord import Act, App, Workflow

class Photo(BaseModel):
    tags: set[str] = set("abcdef")

photos = Workflow("photo", Photo)

@photos.operation
def add_tags(photo: Photo, tags: set[str]):
    photo.tags |= tags

async def main():
    app = App([photos], db=f"sqlite:///{sys.argv[1]}")
    await app.put(photos, "P-1", Photo(), owner="ada", replace=False)
    chat = app.conversation("c", user="ada")
    [card] = (await chat.submit(Act("add_tags", "P-1", {"tags": list("ghijkl")}), turn_id="ask")).cards
    if sys.argv[2] == "2":
        print(len((await chat.click(card.id, "confirm")).receipts))

asyncio.run(main())
"""


def test_a_card_about_a_set_means_the_same_to_another_process(tmp_path):
    def worker(seed):
        command = [sys.executable, "-c", TAGS, tmp_path / "photos.db", seed]
        return subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}, text=True)

    assert [worker("1"), worker("2")] == ["", "1\n"]
