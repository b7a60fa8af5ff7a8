"""The commands that start an assignment."""

import typer

commands = typer.Typer()
