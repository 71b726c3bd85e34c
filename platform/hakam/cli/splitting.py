"""Commands that check, split and verify corpora in files."""

import click

COMMANDS: list[click.Command] = []
