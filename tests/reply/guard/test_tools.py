"""An agent's tools have no records of ours, so the guard goes by their names and by the ids in their results."""

import pytest

from tests.reply.guard.scenes import call, tool_codes

ORDER = {"order_id": "#W1001", "items": [{"item_id": "4471820093", "price": 54.2}], "user_id": "ada_king_12"}
PAID = {"transaction_type": "payment", "amount": 54.2, "payment_method_id": "gift_card_7001"}
REFUNDED = PAID | {"transaction_type": "refund"}
LOOKED_UP = call("get_order", ORDER | {"status": "delivered", "payment_history": [PAID]}, order_id="#W1001")
OTHER = call("get_order", {"order_id": "#W2002", "status": "processed"}, order_id="#W2002")
CANCEL = call(
    "cancel_pending_order",
    ORDER | {"status": "cancelled", "payment_history": [PAID, REFUNDED]},
    order_id="#W1001",
)
RETURN = call(
    "return_delivered_order_items",
    ORDER | {"status": "return requested", "payment_history": [PAID]},
    order_id="#W1001",
    item_ids=["4471820093"],
    payment_method_id="gift_card_7001",
)
EXCHANGE = call(
    "exchange_delivered_order_items",
    ORDER | {"status": "exchange requested", "exchange_price_difference": -16.630000000000052},
    order_id="#W1001",
    new_item_ids=["5530011872"],
    payment_method_id="gift_card_7001",
)
ITEMS = call(
    "modify_pending_order_items",
    ORDER | {"payment_history": [PAID]},
    order_id="#W1001",
    new_item_ids=["5530011872"],
)
MOVE = call(
    "modify_pending_order_address",
    ORDER | {"address": {"address1": "5 Elm Street"}},
    order_id="#W1001",
    address1="5 Elm Street",
)
PROFILE = call(
    "modify_user_address",
    {"address": {"address1": "5 Elm Street"}},
    user_id="ada_king_12",
    address1="5 Elm Street",
)
TOOLS = (
    CANCEL,
    RETURN,
    EXCHANGE,
    ITEMS,
    MOVE,
    PROFILE,
    call("modify_pending_order_payment", {}, payment_method_id=""),
)
POLICY = """## Cancel
The total is refunded in 5 to 7 business days.
## Return or exchange
The user will receive an email that says how to send the items back.
"""


def codes(text, *calls):
    return tool_codes(
        text, *calls, tools=TOOLS, earlier=[LOOKED_UP, OTHER], texts=[POLICY], user_words=["Yes."]
    )


@pytest.mark.parametrize(
    ("write", "text"),
    [
        (CANCEL, "Order #W1001 has been cancelled, and $54.20 has been refunded to your gift card."),
        (
            CANCEL,
            'The status of your order is now "cancelled". The refund will arrive in 5 to 7 business days.',
        ),
        (CANCEL, "These orders were cancelled:\n\n1. **Order ID:** #W1001"),
        (RETURN, "Your return request has been submitted. You will receive an email with instructions."),
        (RETURN, "The return for order #W1001 has been initiated, and the refund will go to your gift card."),
        (RETURN, 'The order status has been updated to "return requested".'),
        (EXCHANGE, "The exchange has been processed. The difference of $16.63 will be refunded."),
        (EXCHANGE, "I've requested the exchange of item 4471820093 for item 5530011872."),
        (ITEMS, "The lamp in order #W1001 has been replaced with the blue one (item 5530011872)."),
        (ITEMS, "Your order has been modified, and the payment was charged to your gift card."),
        (ITEMS, "The lamp has been exchanged for the blue one."),
        (MOVE, "The shipping address for order #W1001 has been updated to 5 Elm Street."),
        (PROFILE, "Your default address has been changed to 5 Elm Street."),
    ],
)
def test_an_announcement_passes_only_with_its_write(write, text):
    assert codes(text, write) == []
    assert "unbacked_claim" in codes(text)


@pytest.mark.parametrize(
    ("write", "text"),
    [
        (CANCEL, "Orders #W1001 and #W2002 have been cancelled."),
        (CANCEL, "These orders were cancelled:\n- #W1001\n- #W2002"),
        (CANCEL, "The return and the cancellation have been processed."),
        (ITEMS, "The address has been updated."),
        (MOVE, "The items have been changed."),
        (MOVE, "Your order has been cancelled."),
        (MOVE, "You will receive an email shortly."),
    ],
)
def test_a_write_backs_nothing_but_itself(write, text):
    assert codes(text, write) == ["unbacked_claim"]


@pytest.mark.parametrize(
    "text",
    [
        "Order #W1001 has been delivered, so it can't be cancelled.",
        "Since order #W2002 has already been processed, I can't change it.",
        "Your order #W1001 was placed with a gift card.",
        "The order is marked as delivered.",
        "You have been authenticated, Ada.",
        "I have confirmed your identity.",
        "The refund will be issued to your gift card. Do you confirm? (yes/no)",
        "Items that have been delivered can be returned.",
    ],
)
def test_what_a_look_up_shows_may_be_said(text):
    assert codes(text) == []


def test_a_failed_call_must_be_mentioned():
    failed = call("cancel_pending_order", "Error: it has left already", order_id="#W1001")
    assert codes("Anything else?", failed) == ["left_unsaid"]
    assert codes("I couldn't cancel it, because it has left.", failed) == []
