"""Apps in other trades than the bike hire, each with one customer, "ada", and her records."""

from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from onrecord import Money, Refuse, Workflow


class Account(BaseModel):
    name: str
    balance: Decimal
    alerts: bool = False


class BankCard(BaseModel):
    brand: str
    frozen: bool = False
    limit: int = 500


async def bank(make_app):
    accounts = Workflow("account", Account, label="{name} account")
    cards = Workflow("card", BankCard, label="{brand} card")

    @accounts.operation(examples=["move money between my accounts", "transfer 50 to savings"])
    def transfer(source: Account, destination: Account, amount: Decimal) -> None:
        """Move money from one account to another."""
        source.balance -= amount
        destination.balance += amount

    @accounts.operation(examples=["send 20 to Maria", "pay a friend"])
    def pay(account: Account, recipient: str, amount: Money) -> None:
        """Pay someone."""
        account.balance -= amount.amount

    @accounts.operation(confirm=False)
    def set_alerts(account: Account, alerts: bool) -> None:
        """Turn balance alerts on or off."""
        account.alerts = alerts

    @cards.operation(confirm=False, examples=["freeze my card", "I lost my card"])
    def freeze(card: BankCard) -> None:
        """Freeze a card."""
        card.frozen = True

    @cards.operation
    def set_limit(card: BankCard, limit: int) -> None:
        """Change a card's daily spending limit."""
        card.limit = limit

    app = make_app(accounts, cards)

    @app.tool(changes=False, examples=["when are you open", "what time does the branch close"])
    def opening_hours() -> str:
        """Tell the branch's opening hours."""
        return "We are open from nine to five."

    for number, name in (("100200", "checking"), ("100300", "savings"), ("100400", "holiday")):
        await app.put(accounts, number, Account(name=name, balance=Decimal(3000)), owner="ada")
    for number, brand in (("K-1", "Visa"), ("K-2", "Mastercard")):
        await app.put(cards, number, BankCard(brand=brand), owner="ada")
    return app


class Booking(BaseModel):
    guests: int
    day: date
    at: time
    seating: Literal["inside", "terrace"] = "inside"
    high_chair: bool = False
    cancelled: bool = False


async def restaurant(make_app):
    bookings = Workflow("booking", Booking, outcome=lambda booking: booking.cancelled and "cancelled")

    @bookings.operation(creates=True, examples=["a table for two", "I'd like to make a reservation"])
    def book_table(
        guests: Annotated[int, Field(ge=1, le=8)],
        day: date,
        at: Annotated[time, Field(title="time")],
        seating: Literal["inside", "terrace"] = "inside",
        high_chair: bool = False,
    ) -> Booking:
        """Book a table."""
        return Booking(guests=guests, day=day, at=at, seating=seating, high_chair=high_chair)

    @bookings.operation
    def cancel_booking(booking: Booking) -> None:
        booking.cancelled = True

    app = make_app(bookings)
    await app.put(bookings, "52", Booking(guests=2, day=date(2027, 4, 2), at=time(19)), owner="ada")
    await app.put(bookings, "53", Booking(guests=6, day=date(2027, 4, 10), at=time(13)), owner="ada")
    return app


class Appointment(BaseModel):
    doctor: str
    starts: datetime
    reason: str | None = None
    cancelled: bool = False


class Address(BaseModel):
    street: str
    city: str
    postcode: str


class Patient(BaseModel):
    email: str
    address: Address
    allergies: list[str] = []


async def clinic(make_app):
    appointments = Workflow("appointment", Appointment, label="appointment with {doctor}")
    patients = Workflow("patient", Patient, label="your patient file")

    @appointments.operation(creates=True, examples=["I need to see a doctor"])
    def book(doctor: str, starts: datetime) -> Appointment:
        """Book an appointment."""
        return Appointment(doctor=doctor, starts=starts)

    @appointments.operation(examples=["move my appointment", "I can't make it"])
    def reschedule(appointment: Appointment, starts: datetime) -> None:
        """Move an appointment to another time."""
        appointment.starts = starts

    @appointments.operation
    def cancel(appointment: Appointment, reason: str) -> None:
        """Cancel an appointment."""
        appointment.cancelled, appointment.reason = True, reason

    @patients.operation(examples=["I have moved house"])
    def change_address(patient: Patient, address: Address) -> None:
        """Change your home address."""
        patient.address = address

    @patients.operation(confirm=False)
    def set_email(patient: Patient, email: str) -> None:
        """Change your email address."""
        patient.email = email

    @patients.operation(examples=["I am allergic to nuts"])
    def add_allergies(patient: Patient, allergies: list[str]) -> None:
        """Add allergies to your file."""
        patient.allergies += allergies

    app = make_app(appointments, patients)
    home = Address(street="1 Mill Lane", city="York", postcode="YO1 7HH")
    await app.put(patients, "P-1", Patient(email="ada@example.com", address=home), owner="ada")
    for number, doctor, day in (("AP-1", "Dr Okafor", 2), ("AP-2", "Dr Lind", 6)):
        visit = Appointment(doctor=doctor, starts=datetime(2027, 4, day, 10, tzinfo=UTC))
        await app.put(appointments, number, visit, owner="ada")
    return app


class Parcel(BaseModel):
    items: list[str]
    returned: list[str] = []
    refund_to: str | None = None
    why: str | None = None
    delivery: date | None = None


async def store(make_app):
    orders = Workflow("order", Parcel)

    @orders.operation(examples=["I want to send something back"])
    def return_items(order: Parcel, items: list[str], refund_to: str) -> None:
        """Return items of an order."""
        order.returned, order.refund_to = items, refund_to

    return_items.options("items")(lambda order: order.items)
    return_items.options("refund_to")(lambda: {"v": "Visa ending 4242", "g": "gift card"})

    @orders.operation
    def cancel(order: Parcel, why: Literal["no longer needed", "ordered by mistake"]) -> None:
        """Cancel an order."""
        order.why = why

    @orders.operation(examples=["deliver it on Monday"])
    def set_delivery(order: Parcel, day: date) -> None:
        """Choose the delivery day."""
        if day.weekday() == 6:
            raise Refuse("sunday", "We do not deliver on Sundays.", argument="day")
        order.delivery = day

    app = make_app(orders)
    await app.put(orders, "W-100", Parcel(items=["desk lamp", "blue kettle", "office chair"]), owner="ada")
    return app
