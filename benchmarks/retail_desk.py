"""A retail desk as a user of onrecord would write it: the records and policy of the τ²-bench retail domain.

The desk states only its own rules. Ownership, questions, cards, confirmation and receipts are onrecord's.
"""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from onrecord import App, Context, Currency, Implied, Internal, Loaded, Money, Refuse, Workflow

Dollars = Annotated[Decimal, Currency("USD")]
Reason = Literal["no longer needed", "ordered by mistake"]


class Address(BaseModel):
    address1: str = Field(title="street")
    address2: str = Field(default="", title="suite")
    city: str
    state: str
    zip: str
    country: str = "USA"


class Method(BaseModel):
    source: Literal["credit_card", "gift_card", "paypal"]
    brand: str = ""
    last_four: str = ""
    balance: Dollars | None = None

    def __str__(self) -> str:
        if self.source == "credit_card":
            return f"{self.brand.title()} ending in {self.last_four}"
        return "PayPal account" if self.source == "paypal" else "gift card"


class Customer(BaseModel):
    email: str
    address: Address
    payment_methods: dict[str, Method]


class Variant(BaseModel):
    item_id: str = Field(title="number")
    options: dict[str, str]
    price: Dollars
    available: Internal[bool] = True

    def __str__(self) -> str:
        return f"{', '.join(self.options.values())} at ${self.price:,.2f}"


class Product(BaseModel):
    name: str
    variants: dict[str, Variant]


class Item(Variant):
    name: str
    product_id: Internal[str]

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(self.options.values())})"


class Payment(BaseModel):
    transaction_type: Literal["payment", "refund"]
    amount: Dollars
    payment_method_id: Internal[str]

    def __str__(self) -> str:
        return f"a {self.transaction_type} of ${self.amount:,.2f}"


class SendBack(BaseModel):
    """A return or exchange. `due` is settled when the items arrive; below zero it is a refund."""

    items: list[str]
    new_items: list[str] = []
    method: str
    due: Dollars


class Order(BaseModel):
    order_id: str = Field(title="number")
    user_id: Internal[str]
    status: str
    address: Address
    items: list[Item]
    payment_history: list[Payment] = Field(title="payments")
    cancel_reason: Reason | None = Field(default=None, title="reason for cancelling")
    send_back: Internal[SendBack | None] = None

    @property
    def paid_with(self) -> str:
        return [p.payment_method_id for p in self.payment_history if p.transaction_type == "payment"][-1]

    @property
    def total(self) -> Decimal:
        return sum((item.price for item in self.items), Decimal(0))


class Directory:
    """The shop's own index of its customers, by what they can tell us about themselves."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}

    def load(self, users: Mapping[str, Any]) -> None:
        for id, user in users.items():
            name = " ".join(user["name"].values())
            self._ids |= {user["email"].lower(): id, f"{name} {user['address']['zip']}".lower(): id}

    def find(self, *details: str) -> str | None:
        return self._ids.get(" ".join(details).lower())


directory = Directory()
customers = Workflow("account", Customer, label="your account")
products = Workflow("product", Product, label="{name}", shared=True)
orders = Workflow("order", Order, label="order {order_id}", phase=lambda order: order.status)
app = App([orders, customers, products], db="sqlite:///retail.db")

Buyer = Annotated[Customer, Implied("user_id")]
Items = Annotated[list[str], Field(min_length=1)]
MethodId = Annotated[str, Field(title="payment method")]
Stock = Loaded[dict[str, Item]]


@app.identify
def sign_in_by_name(name: str, zip: str) -> str | None:
    """Confirm who you are by name and zip code."""
    return directory.find(name, zip)


@app.identify
def sign_in_by_email(email: str) -> str | None:
    """Confirm who you are by email address."""
    return directory.find(email)


def pending(order: Order) -> None:
    if order.status != "pending":
        raise Refuse("not_pending", f"Only a pending order can be changed, and its status is {order.status}.")


def delivered(order: Order) -> None:
    if order.status != "delivered":
        raise Refuse("not_delivered", f"That needs a delivered order, and its status is {order.status}.")


@orders.operation(
    requires=pending,
    examples=["cancel my order", "I ordered this by mistake"],
    card="Shall I cancel {subject}, as {reason}?",
)
def cancel(order: Order, buyer: Buyer, reason: Reason, ctx: Context) -> None:
    """Cancel a pending order."""
    settle(order, buyer, order.paid_with, -order.total, ctx)
    order.status, order.cancel_reason = "cancelled", reason


@orders.operation(
    requires=pending,
    examples=["ship my order somewhere else", "the delivery address is wrong"],
    card="Shall I send {subject} to {address} instead?",
)
def change_address(order: Order, address: Address) -> None:
    """Change where a pending order is delivered."""
    order.address = address


@orders.operation(requires=pending, examples=["pay with another card", "put this order on my gift card"])
def change_payment(order: Order, buyer: Buyer, method: MethodId, ctx: Context) -> None:
    """Pay for a pending order another way."""
    if method == (old := order.paid_with):
        raise Refuse("same_method", "The order is paid that way already.", argument="method")
    settle(order, buyer, method, order.total, ctx)
    settle(order, buyer, old, -order.total, ctx)


@orders.operation(
    requires=pending,
    examples=["change the size before it ships", "I ordered the wrong colour"],
    card="Shall I change the {items} on {subject} to the {new_items}?",
    receipt="I have changed the {items} on {subject} to the {new_items}.",
)
def change_items(
    order: Order, buyer: Buyer, items: Items, new_items: Items, method: MethodId, stock: Stock, ctx: Context
) -> None:
    """Change items of a pending order to other versions of the same products."""
    places, due = plan_swap(order, items, [stock[each] for each in new_items])
    settle(order, buyer, method, due, ctx)
    for place, new in zip(places, new_items, strict=True):
        order.items[place] = stock[new]
    order.status = "pending (items modified)"
    ctx.disclose("After this the order cannot be changed or cancelled, so check that nothing is missing.")


@orders.operation(
    requires=delivered,
    examples=["exchange what I received", "swap it for another size"],
    card="Shall I exchange the {items} on {subject} for the {new_items}, using your {method}?",
    receipt="I have requested the exchange on {subject}. You will get an email on how to send the items in.",
)
def exchange_items(
    order: Order, buyer: Buyer, items: Items, new_items: Items, method: MethodId, stock: Stock, ctx: Context
) -> None:
    """Exchange delivered items for other versions of the same products."""
    _, due = plan_swap(order, items, [stock[each] for each in new_items])
    require_funds(buyer.payment_methods[method], due)
    order.status = "exchange requested"
    order.send_back = SendBack(items=items, new_items=new_items, method=method, due=due)
    if due:
        sentence = "You will pay {due} more." if due > 0 else "You will get {due} back."
        ctx.disclose(sentence, due=Money(abs(due), "USD"))
    ctx.disclose("An order can be exchanged only once, so check that nothing is missing.")


@orders.operation(
    requires=delivered,
    examples=["return what I received", "I want to send it back for a refund"],
    card="Shall I start a return of the {items} on {subject}, with the refund to your {method}?",
    receipt="I have requested the return on {subject}. You will get an email on how to send the items in.",
)
def return_items(order: Order, buyer: Buyer, items: Items, method: MethodId, ctx: Context) -> None:
    """Return delivered items for a refund."""
    if method != order.paid_with and buyer.payment_methods[method].source != "gift_card":
        reason = "A refund can go only to the way you paid, or to a gift card."
        raise Refuse("wrong_method", reason, argument="method")
    worth = sum((order.items[place].price for place in places_of(order, items)), Decimal(0))
    order.status, order.send_back = "return requested", SendBack(items=items, method=method, due=-worth)
    ctx.disclose("You will get {worth} back.", worth=Money(worth, "USD"))


@customers.operation(examples=["I have moved", "update my default address"])
def change_default_address(customer: Customer, address: Address) -> None:
    """Change the address on your account."""
    customer.address = address


@app.tool(changes=False, examples=["how much is left on my gift card"])
def gift_card_balance(customer: Customer) -> str:
    """Check a gift card's balance."""
    left = [each.balance for each in customer.payment_methods.values() if each.balance is not None]
    return f"You have ${sum(left):,.2f} on your gift card." if left else "You have no gift card."


@app.tool(changes=False, examples=["which T-shirts do you have", "what other versions are in stock"])
def list_versions(product: Product) -> str:
    """See which versions of a product are in stock."""
    in_stock = [str(each) for each in product.variants.values() if each.available]
    return f"{product.name}, {len(in_stock)} in stock: {'; '.join(in_stock) or 'sorry'}."


@change_items.load
@exchange_items.load
async def versions_in_stock(order: Order, items: list[str]) -> dict[str, Item]:
    stock = {}
    for item in (each for each in order.items if each.item_id in items):
        for variant in (await app.get(products, item.product_id)).variants.values():
            if variant.available:
                stock[variant.item_id] = item.model_copy(update=dict(variant))
    return stock


@change_items.options("new_items")
@exchange_items.options("new_items")
async def replacements(order: Order, items: list[str]) -> dict[str, str]:
    versions = await versions_in_stock(order, items)
    return {id: f"{item} at ${item.price:,.2f}" for id, item in versions.items()}


@change_items.options("items")
@exchange_items.options("items")
@return_items.options("items")
def ordered_items(order: Order) -> dict[str, str]:
    return {item.item_id: str(item) for item in order.items}


@change_payment.options("method")
@change_items.options("method")
@exchange_items.options("method")
@return_items.options("method")
def saved_methods(buyer: Customer) -> dict[str, str]:
    return {id: str(method) for id, method in buyer.payment_methods.items()}


def require_funds(method: Method, due: Decimal) -> None:
    if method.balance is not None and method.balance < due:
        sums = {"left": Money(method.balance, "USD"), "due": Money(due, "USD")}
        raise Refuse(
            "low_balance", "Your gift card has {left}, and this takes {due}.", argument="method", **sums
        )


def settle(order: Order, buyer: Customer, method_id: str, due: Decimal, ctx: Context) -> None:
    """Charge what is due or, below zero, refund it. A gift card's balance moves at once."""
    if not due:
        return
    method = buyer.payment_methods[method_id]
    require_funds(method, due)
    if method.balance is not None:
        method.balance -= due
    kind = "payment" if due > 0 else "refund"
    order.payment_history.append(Payment(transaction_type=kind, amount=abs(due), payment_method_id=method_id))
    when = "at once" if method.balance is not None else "in 5 to 7 business days"
    sentence = "Your {method} is charged {sum}." if due > 0 else "Your {method} gets {sum} back {when}."
    ctx.disclose(sentence, method=method, sum=Money(abs(due), "USD"), when=when)


def places_of(order: Order, items: list[str]) -> list[int]:
    """Where each named item is in the order, which may hold the same item twice."""
    places: list[int] = []
    for item_id in items:
        free = [at for at, item in enumerate(order.items) if item.item_id == item_id and at not in places]
        if not free:
            raise Refuse("too_many", "The order does not have that many of those.", argument="items")
        places.append(free[0])
    return places


def plan_swap(order: Order, items: list[str], new_items: list[Item]) -> tuple[list[int], Decimal]:
    """The places of the items that go, and the difference in price."""
    places = places_of(order, items)
    old_items = [order.items[place] for place in places]
    if [old.product_id for old in old_items] != [new.product_id for new in new_items]:
        raise Refuse("other_product", "Each item needs one new version of itself.", argument="new_items")
    pairs = list(zip(old_items, new_items, strict=True))
    if same := next((old for old, new in pairs if old.item_id == new.item_id), None):
        raise Refuse("same_item", f"You have the {same} already.", argument="new_items")
    return places, sum((new.price - old.price for old, new in pairs), Decimal(0))
