"""Best-worst scaling."""

import click


@click.group()
def bws() -> None:
    """Design and score best-worst studies."""
