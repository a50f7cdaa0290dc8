"""`onrecord graph`: prints a flow as a Mermaid flowchart."""

from pathlib import Path
from typing import Annotated

import typer


def graph(file: Annotated[Path, typer.Argument(help="A flow document, in JSON or YAML.")]) -> None:
    """Draw a flow as a Mermaid flowchart."""
    from onrecord.flow import load_flow
    from onrecord.verify import mermaid

    typer.echo(mermaid(load_flow(file)))
