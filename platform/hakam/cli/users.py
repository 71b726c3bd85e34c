"""Accounts."""

from typing import TYPE_CHECKING

import click

from hakam.cli import database
from hakam.cli.output import BadInput, note

if TYPE_CHECKING:
    from hakam_projects.accounts.models import User


@click.group()
def user() -> None:
    """Add people, and give them links and tokens."""


def _find(name: str) -> "User":
    from hakam_projects.accounts.models import User

    if found := User.objects.filter(username=name).first():
        return found
    raise BadInput(f"There is no account named “{name}”. Make one with: hakam user add NAME")


def _print_link(account: "User") -> None:
    from hakam import home
    from hakam_projects.accounts import links

    note(f"{account.username} can choose a password at this link, once and within 7 days:")
    click.echo(f"{home.address()}/{links.password_path(account)}")


@user.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="An administrator may act as a lead of every project.")
@click.option("--email", default="", help="Where a lead's alerts go.")
def add(name: str, admin: bool, email: str) -> None:
    """Make an account, and print a one-time link for choosing its password."""
    with database.opened():
        from hakam_projects.accounts.models import User

        if User.objects.filter(username__iexact=name).exists():
            raise BadInput(f"There is already an account named “{name}”. For a new link, use: hakam user link NAME")
        account = User(username=name, email=email, is_superuser=admin, is_staff=admin, can_lead=True)
        account.set_unusable_password()
        account.full_clean()
        account.save()
        _print_link(account)


@user.command()
@click.argument("name")
def link(name: str) -> None:
    """Print a new one-time link, for someone who has lost their password."""
    with database.opened():
        _print_link(_find(name))


@user.command()
@click.argument("name")
def token(name: str) -> None:
    """Print a new API token."""
    with database.opened():
        from hakam_projects.accounts import tokens

        click.echo(tokens.issue(_find(name)))
