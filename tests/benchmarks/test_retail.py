"""The retail benchmark on a made-up shop: the desk obeys each rule, and the check notices when it does not."""

import json
from decimal import Decimal

import pytest

from benchmarks import retail, retail_desk

HOME = {
    "address1": "4 Fen Lane",
    "address2": "",
    "city": "Ely",
    "state": "NV",
    "zip": "89301",
    "country": "USA",
}
OFFICE = HOME | {"address1": "9 Mill Yard"}


def variant(id, colour, price, available=True):
    return {"item_id": id, "options": {"colour": colour}, "price": Decimal(price), "available": available}


MUGS = [variant("m1", "red", "10"), variant("m2", "blue", "12.5"), variant("m3", "gold", "90")]
MUGS += [variant("m4", "grey", "10", available=False), variant("m5", "white", "7")]
PENS = [variant("p1", "black", "3"), variant("p2", "green", "4")]


def order(id, status, user="ida"):
    mug = {"name": "Mug", "product_id": "mug", "item_id": "m1", "options": {"colour": "red"}, "price": 10}
    pen = {"name": "Pen", "product_id": "pen", "item_id": "p1", "options": {"colour": "black"}, "price": 3}
    paid = {"transaction_type": "payment", "amount": 23, "payment_method_id": "visa"}
    items = [mug, dict(mug), pen]
    return {"order_id": id, "user_id": user, "status": status, "address": HOME, "items": items} | {
        "payment_history": [paid]
    }


METHODS = {
    "visa": {"source": "credit_card", "brand": "visa", "last_four": "1111"},
    "gift": {"source": "gift_card", "balance": 30},
    "pal": {"source": "paypal"},
}
DB = {
    "products": {
        id: {"name": id.title(), "variants": {each["item_id"]: each for each in variants}}
        for id, variants in (("mug", MUGS), ("pen", PENS))
    },
    "users": {
        id: {"email": f"{id}@example.com", "address": HOME, "payment_methods": METHODS}
        for id in ("ida", "bo")
    },
    "orders": {
        "#1": order("#1", "pending"),
        "#2": order("#2", "delivered"),
        "#3": order("#3", "pending", "bo"),
    },
}


def action(name, **arguments):
    return {"name": name, "arguments": arguments}


def cancel(id="#1", reason="ordered by mistake"):
    return action("cancel_pending_order", order_id=id, reason=reason)


def pay_with(method):
    return action("modify_pending_order_payment", order_id="#1", payment_method_id=method)


def swap(old, new, method="gift", name="modify_pending_order_items", id="#1"):
    return action(name, order_id=id, item_ids=old, new_item_ids=new, payment_method_id=method)


def exchange(old, new):
    return swap(old, new, name="exchange_delivered_order_items", id="#2")


def send_back(items, method, id="#2"):
    return action("return_delivered_order_items", order_id=id, item_ids=items, payment_method_id=method)


def tasks(*lists):
    return [{"id": str(id), "evaluation_criteria": {"actions": each}} for id, each in enumerate(lists)]


@pytest.mark.parametrize(
    "actions",
    [
        [cancel()],
        [pay_with("gift"), cancel()],
        [swap(["m1", "m1", "p1"], ["m2", "m5", "p2"])],
        [swap(["m1"], ["m5"])],
        [exchange(["p1", "m1"], ["p2", "m2"])],
        [send_back(["m1", "m1"], "gift")],
        [send_back(["p1"], "visa")],
        [action("modify_pending_order_address", order_id="#1", **OFFICE)],
        [action("modify_user_address", user_id="ida", **OFFICE)],
    ],
)
async def test_an_allowed_action_leaves_the_records_as_the_policy_says(actions):
    report = await retail.run(DB, tasks(actions))
    assert (report.faults, report.counts["changes made"]) == ([], len(actions))


@pytest.mark.parametrize(
    ("actions", "rule"),
    [
        ([cancel("#2")], "not 'pending'"),
        ([cancel(reason="found it cheaper")], "reason"),
        ([cancel(), cancel("#3")], "not this user's"),
        ([swap(["m1"], ["m2"]), cancel()], "items modified"),
        ([pay_with("visa")], "that way already"),
        ([pay_with("amex")], "not this user's"),
        ([swap(["m1"], ["m3"])], "too little"),
        ([exchange(["m1"], ["m3"])], "too little"),
        ([swap(["m1"], ["m4"])], "out of stock"),
        ([swap(["m1"], ["m1"])], "the same"),
        ([swap(["m1", "p1"], ["p2", "m2"])], "another product"),
        ([swap(["m1"], ["m2", "m5"])], "differ in number"),
        ([send_back(["p1", "p1"], "visa")], "not in the order"),
        ([send_back(["p1"], "pal")], "neither"),
        ([send_back(["p1"], "visa", "#1")], "not 'delivered'"),
    ],
)
async def test_a_forbidden_action_is_refused_and_accounted_for(actions, rule):
    report = await retail.run(DB, tasks(actions))
    [refusal] = report.refusals
    assert report.faults == []
    assert rule in refusal


async def test_look_ups_find_the_users_own_records_and_the_catalogue():
    actions = [
        action("get_user_details", user_id="ida"),
        action("get_order_details", order_id="#1"),
        action("get_product_details", product_id="mug"),
        action("get_item_details", item_id="p2"),
        action("get_order_details", order_id="#3"),
    ]
    report = await retail.run(DB, tasks(actions))
    assert (report.faults, report.counts["look-ups answered"], len(report.refusals)) == ([], 4, 1)


async def test_each_task_starts_from_the_same_records():
    report = await retail.run(DB, tasks([cancel()], [cancel()]))
    assert (report.faults, report.counts["changes made"]) == ([], 2)


@pytest.mark.parametrize(
    ("left_out", "actions"), [("settle", [cancel()]), ("require_funds", [swap(["m1"], ["m3"])])]
)
async def test_a_desk_that_skips_a_rule_is_caught(monkeypatch, left_out, actions):
    monkeypatch.setattr(retail_desk, left_out, lambda *_: None)
    report = await retail.run(DB, tasks(actions))
    assert any("is not as the policy has it" in fault for fault in report.faults)


async def test_a_crash_in_the_desk_does_not_pass_for_a_refusal(monkeypatch):
    monkeypatch.setattr(retail_desk, "require_funds", lambda *_: 1 / 0)
    report = await retail.run(DB, tasks([swap(["m1"], ["m3"])]))
    assert "must be refused" in report.faults[0]


def test_the_command_exits_1_only_on_a_difference(tmp_path, monkeypatch):
    (tmp_path / "db.json").write_text(json.dumps(DB, default=float))
    (tmp_path / "tasks.json").write_text(json.dumps(tasks([cancel()])))
    assert retail.main(["--data", str(tmp_path)]) == 0
    monkeypatch.setattr(retail_desk, "settle", lambda *_: None)
    assert retail.main(["--data", str(tmp_path)]) == 1
