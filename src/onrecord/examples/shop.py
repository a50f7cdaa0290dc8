"""A small shop: refunds, cancellations, address changes and order status."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from onrecord import App, Context, Currency, Refuse, UnknownCase, Workflow

Dollars = Annotated[Decimal, Currency("USD")]


class Order(BaseModel):
    number: str
    item: str
    status: Literal["being packed", "on its way", "delivered", "cancelled"]
    address: str
    paid: Dollars = Field(title="amount paid")
    refunded: Dollars = Field(default=Decimal(0), title="amount refunded")


orders = Workflow(
    "order",
    Order,
    label="order {number}",
    phase=lambda order: order.status,
    outcome=lambda order: order.status if order.status == "cancelled" else None,
)

# Stands in for a payment service, which would use the key to recognise a repeated call.
payouts: dict[str, Decimal] = {}


@orders.operation(examples=["refund my order", "I want my money back", "can I get a partial refund"])
def refund(order: Order, amount: Annotated[Dollars, Field(gt=0, decimal_places=2)]) -> None:
    """Refund part or all of an order."""
    left = order.paid - order.refunded
    if not left:
        raise Refuse("nothing_left", "It has been refunded in full.")
    if amount > left:
        raise Refuse("too_much", f"At most ${left:.2f} can be refunded.", instead={"amount": left})
    order.refunded += amount


@refund.effect
async def pay_out(amount: Decimal, *, key: str) -> None:
    payouts[key] = amount


@orders.operation(
    examples=["cancel my order", "I don't want it any more", "stop the order"],
    nothing_changed="That order is cancelled already.",
)
def cancel(order: Order, ctx: Context) -> None:
    """Cancel an order that has not left yet."""
    if order.status == "cancelled":
        return
    _require_unsent(order)
    if order.paid > order.refunded:
        ctx.disclose(f"You get ${order.paid - order.refunded:.2f} back.")
    order.status, order.refunded = "cancelled", order.paid


@cancel.effect
async def pay_the_rest(order: Order, *, key: str) -> None:
    payouts[key] = order.paid - order.refunded


@refund.reconcile
@cancel.reconcile
async def was_paid(key: str) -> bool:
    return key in payouts


@orders.operation(
    examples=[
        "change the delivery address",
        "send it somewhere else",
        "I have moved",
        "ship it to my office",
    ],
    ask={"address": "What is the new address?"},
)
def change_address(order: Order, address: Annotated[str, Field(min_length=5, max_length=200)]) -> None:
    """Change where an order is delivered."""
    _require_unsent(order)
    order.address = address


def _require_unsent(order: Order) -> None:
    if order.status != "being packed":
        raise Refuse("too_late", f"It is {order.status} already.")


app = App([orders], db="sqlite:///onrecord-shop.db")


@app.tool(
    changes=False, examples=["where is my order", "has it shipped yet", "track my parcel", "order status"]
)
def order_status(order: Order) -> str:
    """Check the status of an order."""
    destination = "" if order.status == "cancelled" else f" Its address is {order.address}."
    return f"Order {order.number} ({order.item}) is {order.status}.{destination}"


async def stock(user: str) -> None:
    """Give the user three orders, unless the shop has them already."""
    address = "12 Harbour Road, Portland"
    for order in (
        Order(number="A-17", item="blue kettle", status="delivered", address=address, paid=Decimal(60)),
        Order(number="A-18", item="desk lamp", status="being packed", address=address, paid=Decimal("34.50")),
        Order(number="A-19", item="headphones", status="on its way", address=address, paid=Decimal(129)),
    ):
        try:
            await app.get(orders, order.number)
        except UnknownCase:
            await app.put(orders, order.number, order, owner=user)
