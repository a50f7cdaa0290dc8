"""A clinic's front desk, led by a flow: who is calling, a disclosure, a booking, questions and a hand-off.

Try it with `onrecord chat onrecord.examples.clinic:app --anonymous`, as Ada Lovelace, born 10 December 1985.
"""

from datetime import date, time
from typing import Literal

from pydantic import BaseModel

from onrecord import App, Context, Handoff, Refuse, Workflow
from onrecord.flow import Digression, Flow, Repair, Stage, called_ok, intent, is_true

PATIENTS = {("ada lovelace", date(1985, 12, 10)): "ada", ("alan turing", date(1972, 6, 23)): "alan"}
TIMES = (time(9), time(9, 30), time(11), time(14), time(16, 30))

# Stands in for the receptionists' inbox.
handed_over: list[Handoff] = []


class Appointment(BaseModel):
    day: date
    time: time
    status: Literal["booked", "cancelled"] = "booked"


appointments = Workflow(
    "appointment",
    Appointment,
    label=lambda each: f"appointment on {each.day:%A} {each.day.day} {each.day:%B} at {each.time:%H:%M}",
    phase=lambda appointment: appointment.status,
    outcome=lambda appointment: "cancelled" if appointment.status == "cancelled" else None,
)


@appointments.operation(
    creates=True,
    examples=["I need to see a doctor", "can I come in on Friday", "make an appointment"],
    ask={"day": "Which day would you like to come in?"},
    card="Shall I book you in for {day} at {time}?",
    receipt="You are booked in for {day} at {time}.",
)
def book(day: date, time: time) -> Appointment:
    """Book an appointment."""
    return Appointment(day=day, time=time)


@book.options("time")
def free_times(day: date, ctx: Context) -> list[time]:
    if day <= ctx.now.date():
        raise Refuse("too_soon", "The earliest I can book is tomorrow.", argument="day")
    if day.weekday() >= 5:
        raise Refuse("closed", "We are closed at weekends.", argument="day")
    return list(TIMES)


@appointments.operation(
    examples=["I can't make it", "call off my appointment"],
    card="Shall I cancel your appointment on {appointment.day} at {appointment.time}?",
    receipt="Your appointment on {appointment.day} at {appointment.time} is cancelled.",
)
def cancel(appointment: Appointment) -> None:
    """Cancel an appointment."""
    appointment.status = "cancelled"


flow = Flow(
    "clinic",
    [
        Stage("who", allow=["identify"], done=is_true("verified"), next="notice"),
        Stage(
            "notice", verbatim="We keep a record of this conversation with your medical file.", next="booking"
        ),
        Stage(
            "booking",
            collect=["day", "time"],
            commit="book",
            repair=Repair(escalate_after=3, escalate_to="reception"),
            next="booked",
        ),
        Stage("booked", terminal=True),
        Stage("reception", allow=["hand_off"], done=called_ok("hand_off")),
    ],
    require=["booked"],
    ambient=["cancel"],
    digressions=[
        Digression(
            "hours",
            [Stage("tell_hours", allow=["opening_hours"], done=called_ok("opening_hours"))],
            trigger=intent("hours"),
        )
    ],
)

app = App([appointments], flow=flow, db="sqlite:///onrecord-clinic.db")


@app.identify(
    attempts=3,
    sets=["verified"],
    ask={"name": "What is your full name?", "date_of_birth": "What is your date of birth?"},
)
def identify(name: str, date_of_birth: date, ctx: Context) -> str | None:
    """Confirm who you are."""
    ctx.set("verified", True)  # written only if the check succeeds
    return PATIENTS.get((" ".join(name.lower().split()), date_of_birth))


@app.tool(
    changes=False, examples=["when are you open", "what time do you close", "are you open on Saturdays"]
)
def opening_hours() -> str:
    """Check the opening hours."""
    return "We are open Monday to Friday, from 9 am to 5 pm."


@app.on_handoff
def tell_reception(handoff: Handoff) -> None:
    handed_over.append(handoff)
