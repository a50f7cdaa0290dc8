"""Ordinary definitions read well with no wording of their own."""

import pytest
from pydantic import BaseModel

from onrecord import Act, Workflow


class Parcel(BaseModel):
    status: str = "new"


parcels = Workflow("parcel", Parcel)


@parcels.operation
def return_to_sender(p: Parcel) -> None:
    p.status = "returned"


@parcels.operation
def mark_parcel_as_fragile(p: Parcel) -> None:
    p.status = "fragile"


@parcels.operation
def apply_for_refund(p: Parcel) -> None:
    p.status = "claimed"


@parcels.operation
def insure(p: Parcel) -> None:
    """Insure a parcel."""
    p.status = "insured"


@parcels.operation
def seal(p: Parcel) -> None:
    """Seal the parcel with tape."""
    p.status = "sealed"


@parcels.operation
def merge(kept: Parcel, emptied: Parcel) -> None:
    kept.status, emptied.status = "full", "empty"


@pytest.fixture
async def sender(make_app):
    app = make_app(parcels)
    for code in ("P-1", "P-2"):
        await app.put(parcels, code, Parcel(), owner="ada")
    return app.conversation("c", user="ada")


@pytest.mark.parametrize(
    ("operation", "asked", "done"),
    [
        ("return_to_sender", "return parcel P-1 to sender", "Returned parcel P-1 to sender."),
        ("mark_parcel_as_fragile", "mark parcel P-1 as fragile", "Marked parcel P-1 as fragile."),
        ("apply_for_refund", "apply for the refund on parcel P-1", "Applied for the refund on parcel P-1."),
        ("insure", "insure parcel P-1", "Done: insure parcel P-1."),
        ("seal", "seal parcel P-1 with tape", "Done: seal parcel P-1 with tape."),
    ],
)
async def test_an_act_is_worded_from_its_name_or_docstring(sender, operation, asked, done):
    [card] = (await sender.submit(Act(operation, "P-1"))).cards
    assert f"Shall I {asked}?" in card.question
    turn = await sender.click(card.id, "confirm")
    assert done in turn.text
    assert (await sender.check_reply(turn.text)).ok


async def test_a_record_is_asked_for_by_its_noun(sender):
    assert "Which parcel do you mean" in (await sender.submit(Act("insure"))).text


async def test_two_records_of_one_kind_keep_their_parameters_names(sender):
    assert "Which kept" in (await sender.submit(Act("merge"))).text
