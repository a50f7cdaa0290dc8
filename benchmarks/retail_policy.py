"""What each reference action of the retail tasks must do, stated a second time on the data's own dicts.

Nothing here imports onrecord or the desk, so a fault in either shows as a difference from this.
"""

from copy import deepcopy
from typing import Any

Data = dict[str, Any]
ADDRESS_PARTS = ("address1", "address2", "city", "state", "zip", "country")


class Forbidden(Exception):
    """The policy does not allow the action; the message names the rule."""


def outcome(action: str, given: Data, user: Data, orders: Data, products: Data) -> tuple[Data, Data]:
    """The user and their orders after the action, or `Forbidden`. The arguments are left as they were."""
    user, orders = deepcopy((user, orders))
    if action == "modify_user_address":
        user["address"] = {part: given[part] for part in ADDRESS_PARTS}
        return user, orders
    order = orders.get(given["order_id"])
    _need(order is not None, "the order is not this user's")
    status, rule = _RULES[action]
    _need(order["status"] == status, f"the order is '{order['status']}', not '{status}'")
    if "payment_method_id" in given:
        _need(given["payment_method_id"] in user["payment_methods"], "the payment method is not this user's")
    rule(order, given, user, products)
    return user, orders


def _cancel(order: Data, given: Data, user: Data, _: Data) -> None:
    _need(given["reason"] in ("no longer needed", "ordered by mistake"), "the reason is not an accepted one")
    for method, amount in _held(order).items():
        _book(order, user, method, -amount)
    order.update(status="cancelled", cancel_reason=given["reason"])


def _readdress(order: Data, given: Data, *_: Data) -> None:
    order["address"] = {part: given[part] for part in ADDRESS_PARTS}


def _repay(order: Data, given: Data, user: Data, _: Data) -> None:
    [(old, amount)] = _held(order).items()
    _need(given["payment_method_id"] != old, "the order is paid that way already")
    _book(order, user, given["payment_method_id"], amount)
    _book(order, user, old, -amount)


def _modify(order: Data, given: Data, user: Data, products: Data) -> None:
    swaps = _swaps(order, given, products)
    _book(order, user, given["payment_method_id"], sum(new["price"] - old["price"] for old, new in swaps))
    for old, new in swaps:
        old.update(item_id=new["item_id"], price=new["price"], options=new["options"])
    order["status"] = "pending (items modified)"


def _exchange(order: Data, given: Data, user: Data, products: Data) -> None:
    due = sum(new["price"] - old["price"] for old, new in _swaps(order, given, products))
    _covers(user, given["payment_method_id"], due)
    _send_back(order, given, "exchange requested", due)


def _return(order: Data, given: Data, user: Data, _: Data) -> None:
    method = given["payment_method_id"]
    allowed = method in _held(order) or user["payment_methods"][method]["source"] == "gift_card"
    _need(allowed, "the refund would go neither to the original method nor to a gift card")
    _send_back(order, given, "return requested", -sum(item["price"] for item in _named(order, given)))


_RULES = {
    "cancel_pending_order": ("pending", _cancel),
    "modify_pending_order_address": ("pending", _readdress),
    "modify_pending_order_payment": ("pending", _repay),
    "modify_pending_order_items": ("pending", _modify),
    "exchange_delivered_order_items": ("delivered", _exchange),
    "return_delivered_order_items": ("delivered", _return),
}


def _need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Forbidden(otherwise)


def _held(order: Data) -> Data:
    """What the shop holds for the order, by payment method."""
    held: Data = {}
    for entry in order["payment_history"]:
        sign = 1 if entry["transaction_type"] == "payment" else -1
        held[entry["payment_method_id"]] = held.get(entry["payment_method_id"], 0) + sign * entry["amount"]
    return {method: amount for method, amount in held.items() if amount}


def _covers(user: Data, method: str, amount: Any) -> None:
    _need(user["payment_methods"][method].get("balance", amount) >= amount, "the gift card holds too little")


def _book(order: Data, user: Data, method: str, amount: Any) -> None:
    _covers(user, method, amount)
    if "balance" in user["payment_methods"][method]:
        user["payment_methods"][method]["balance"] -= amount
    if amount:
        kind = "payment" if amount > 0 else "refund"
        entry = {"transaction_type": kind, "amount": abs(amount), "payment_method_id": method}
        order["payment_history"].append(entry)


def _named(order: Data, given: Data) -> list[Data]:
    left, named = list(order["items"]), []
    for item_id in given["item_ids"]:
        ids = [item["item_id"] for item in left]
        _need(item_id in ids, "an item is not in the order")
        named.append(left.pop(ids.index(item_id)))
    return named


def _swaps(order: Data, given: Data, products: Data) -> list[tuple[Data, Data]]:
    _need(len(given["item_ids"]) == len(given["new_item_ids"]), "old and new items differ in number")
    swaps = []
    for old, new_id in zip(_named(order, given), given["new_item_ids"], strict=True):
        new = products[old["product_id"]]["variants"].get(new_id)
        _need(new is not None, "a new item is of another product")
        _need(new["available"], "a new item is out of stock")
        _need(new_id != old["item_id"], "a new item is the same as the old one")
        swaps.append((old, new))
    return swaps


def _send_back(order: Data, given: Data, status: str, due: Any) -> None:
    order["status"] = status
    order["send_back"] = {
        "items": given["item_ids"],
        "new_items": given.get("new_item_ids", []),
        "method": given["payment_method_id"],
        "due": due,
    }
