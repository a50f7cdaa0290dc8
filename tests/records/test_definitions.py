"""A mistake in a definition fails when it is defined, and says how to mend it."""

from decimal import Decimal
from socket import socket
from typing import Annotated

import pytest
from pydantic import BaseModel, Field, SecretStr

from onrecord import App, Currency, DefinitionError, Implied, Internal, Loaded, Workflow


class Order(BaseModel):
    number: str
    margin: Internal[int] = 0


class Customer(BaseModel):
    name: str


class Login(BaseModel):
    password: SecretStr | None = None


class Account(BaseModel):
    logins: list[Login]


class Hidden(BaseModel):
    cost: int = Field(exclude=True)


def fine(order: Order, amount: Decimal): ...
def no_record(amount: int): ...
def untyped(order: Order, amount): ...
def starred(order: Order, *amounts: int): ...
def unreadable(order: Order, amount: "Nowhere"): ...  # noqa: F821
def has_client(order: Order, client: socket): ...
def implied(order: Order, customer: Annotated[Customer, Implied("customer_id")]): ...
async def awaits(order: Order): ...


def declare(function=fine, **settings):
    return Workflow("order", Order).operation(**settings)(function)


def app_with(function, *others):
    orders = Workflow("order", Order)
    orders.operation(function)
    return App([orders, *others])


MISTAKES = {
    "pydantic model class": lambda: Workflow("order", dict),
    "is a word such as": lambda: Workflow(Order, "order"),
    "'numbr'.*Use one of: number": lambda: Workflow("order", Order, label="order {numbr}"),
    "'margin', which is not a visible field": lambda: Workflow("order", Order, label="{margin}"),
    "not a valid template": lambda: Workflow("order", Order, label="order {number"),
    "phase=.*must be a function": lambda: Workflow("order", Order, phase="status"),
    r"Login.password would be lost.*Internal": lambda: Workflow("account", Account),
    r"Hidden.cost would be lost": lambda: Workflow("hidden", Hidden),
    "is shared, so users can only read it": lambda: Workflow("order", Order, shared=True).operation(fine),
    "`order: Order`.*creates=True": lambda: declare(no_record),
    "'amount' of untyped has no type": lambda: declare(untyped),
    "named, typed parameter": lambda: declare(starred),
    "annotation of unreadable.*Nowhere": lambda: declare(unreadable),
    "cannot be async.*load": lambda: declare(awaits),
    r"Write examples=\['refund'\]": lambda: declare(examples="refund"),
    "no setting 'exampels'": lambda: declare(exampels=[]),
    "True, False, 'click'": lambda: declare(confirm="yes"),
    "takes 'total'.*can be: order, amount, ctx": lambda: declare(confirm=lambda total: total > 5),
    "claims 'magic'": lambda: declare(claims=["magic"]),
    r"uses \{total\}": lambda: declare(card="Refund {total}?"),
    "ask= must name a parameter": lambda: declare(ask={"total": "How much?"}),
    "effect of fine takes 'idempotency'": lambda: declare().effect(lambda order, idempotency: None),
    "must name a parameter of fine": lambda: declare().options("total"),
    r"marked `Loaded\[...\]`": lambda: declare().load(lambda: 1),
    "ISO 4217": lambda: Currency("euro"),
    "ctx.deps": lambda: app_with(has_client),
    "Add that workflow": lambda: app_with(implied),
    "implied by 'customer_id', which Order lacks": lambda: app_with(implied, Workflow("customer", Customer)),
    "Two workflows are named": lambda: app_with(fine, Workflow("order", Customer)),
    "share a name": lambda: app_with(fine).tool(fine),
    r"Write App\(\[order\]\)": lambda: App(Workflow("order", Order)),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_says_how_to_mend_it(message):
    with pytest.raises(DefinitionError, match=message):
        MISTAKES[message]()


async def test_a_parameter_that_nothing_loads_fails_before_the_first_turn(make_app):
    orders = Workflow("order", Order)

    @orders.operation
    def reprice(order: Order, prices: Loaded[dict]): ...

    with pytest.raises(DefinitionError, match=r"@reprice\.load"):
        await make_app(orders).conversation("c", user="ada").submit()


def test_an_operation_is_still_a_plain_function():
    @Workflow("order", Order).operation
    def renumber(order: Order, number: str):
        order.number = number

    order = Order(number="1")
    renumber(order, "2")
    assert order.number == "2"
