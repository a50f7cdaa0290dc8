"""An app with a developer's usual leftovers: prints, a slow effect and a bug."""

import asyncio
import os
import sys
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from onrecord import App, Workflow

print("importing the diner")


class Table(BaseModel):
    seats: int


tables = Workflow("table", Table, label="your table")
app = App([tables], db="sqlite:///diner.db")


@tables.operation(creates=True, examples=["book a table", "I need a table"])
def book(seats: Literal[2, 4, 6]) -> Table:
    """Book a table."""
    return Table(seats=seats)


@app.tool(changes=False, examples=["what is the soup today"])
def soup() -> str:
    """Name the soup of the day."""
    print("stirring")
    os.write(1, b"ladling\n")
    return "[red]Leek[/red] \x1b[2J :smile:"


@app.tool(changes=False, examples=["split the bill"])
def split_bill() -> float:
    """Split the bill."""
    return 1 / 0


@app.tool(confirm=False, examples=["call a taxi"])
async def call_taxi() -> None:
    """Call a taxi."""
    print("calling", file=sys.stderr, flush=True)
    while not Path("answered").exists():
        await asyncio.sleep(0.01)
