"""A small shop: refunds, cancellations, address changes and order status."""

from decimal import Decimal
from hashlib import blake2b
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from onrecord import App, Context, Currency, Money, Refuse, Workflow

Dollars = Annotated[Decimal, Currency("USD")]
Status = Literal["being packed", "on its way", "delivered", "cancelled"]


class Order(BaseModel):
    number: str
    item: str
    status: Status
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


def _require_unsent(order: Order, ctx: Context) -> None:
    if order.status != "being packed":
        raise Refuse("too_late", "It is {status} already.", status=ctx.translate(order.status))


def _require_money_left(order: Order) -> None:
    if order.refunded == order.paid:
        raise Refuse("nothing_left", "It has been refunded in full.")


@orders.operation(
    examples=["refund my order", "I want my money back", "can I get a partial refund"],
    requires=_require_money_left,
    ask={"amount": "How much would you like back?"},
)
def refund(order: Order, amount: Annotated[Dollars, Field(gt=0, decimal_places=2)]) -> None:
    """Refund part or all of an order."""
    left = order.paid - order.refunded
    if amount > left:
        raise Refuse(
            "too_much", "At most {left} can be refunded.", left=Money(left, "USD"), instead={"amount": left}
        )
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
    _require_unsent(order, ctx)
    if order.paid > order.refunded:
        ctx.disclose("You get {rest} back.", rest=Money(order.paid - order.refunded, "USD"))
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
    requires=_require_unsent,
    ask={"address": "What is the new address?"},
)
def change_address(order: Order, address: Annotated[str, Field(min_length=5, max_length=200)]) -> None:
    """Change where an order is delivered."""
    order.address = address


# In memory, so that every demo starts afresh. A real app names a file, or leaves the default.
app = App(
    [orders],
    db="sqlite://",
    knowledge=Path(__file__).with_name("shop_policies"),
    translations=Path(__file__).with_name("shop_translations"),
)


@app.tool(
    changes=False, examples=["where is my order", "has it shipped yet", "track my parcel", "order status"]
)
def order_status(order: Order, ctx: Context) -> str:
    """Check the status of an order."""
    status = ctx.translate(order.status)
    said = ctx.translate(
        "Order {number} ({item}) is {status}.", number=order.number, item=order.item, status=status
    )
    if order.status == "cancelled":
        return said
    return said + " " + ctx.translate("Its address is {address}.", address=order.address)


async def stock(user: str) -> list[Order]:
    """The user's three orders as they stand, put in the shop first if they are not there yet."""
    goods: tuple[tuple[str, Status, str], ...] = (
        ("blue kettle", "delivered", "60.00"),
        ("desk lamp", "being packed", "34.50"),
        ("headphones", "on its way", "129.00"),
    )
    address, stocked = "12 Harbour Road, Portland", []
    for number, (item, status, paid) in zip(_order_numbers(user), goods, strict=True):
        order = Order(number=number, item=item, status=status, address=address, paid=Decimal(paid))
        await app.put(orders, number, order, owner=user, replace=False)
        stocked.append(await app.get(orders, number))
    return stocked


def _order_numbers(user: str) -> list[str]:
    """Ada has A-17 to A-19. Anyone else's follow from their name, so each run finds them again."""
    if user == "ada":
        return ["A-17", "A-18", "A-19"]
    letter, digits = divmod(int.from_bytes(blake2b(user.encode(), digest_size=8).digest()), 9000)
    return [f"{'BCDEFGHJKMNPQRSTVWXZ'[letter % 20]}-{1000 + digits}{last}" for last in (1, 2, 3)]
