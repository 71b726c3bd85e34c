"""Accounts."""

from typing import TYPE_CHECKING, TextIO

import click

from hakam.cli import database
from hakam.cli.output import BadInput, note

if TYPE_CHECKING:
    from hakam_projects.accounts.models import User


@click.group()
def user() -> None:
    """Add people, give them links and tokens, and close their accounts."""


def _find(name: str) -> "User":
    from hakam_projects.accounts.models import User

    if found := User.objects.filter(username=name).first():
        return found
    raise BadInput(f"There is no account named “{name}”. Make one with: hakam user add NAME")


def _print_link(account: "User") -> None:
    from hakam import home
    from hakam_projects.administration import people

    link = f"{home.address()}/{people.password_path(account)}"
    note(f"{account.username} can choose a password at this link, once and within 7 days:")
    click.echo(link)


@user.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="An administrator may act as a lead of every project.")
@click.option("--email", default="", help="Where a lead's alerts go.")
def add(name: str, admin: bool, email: str) -> None:
    """Make an account, and print a one-time link for choosing its password."""
    with database.opened():
        from hakam_projects.administration import people

        _print_link(people.add(name, email, admin=admin))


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


@user.command()
@click.argument("name")
@click.argument("change", type=click.Choice(["deactivate", "reactivate", "promote", "demote", "revoke-tokens"]))
def change(name: str, change: str) -> None:
    """Close or reopen an account, make it an administrator's or not, or revoke its tokens."""
    with database.opened():
        from hakam_projects.administration import people

        people.CHANGES[change](_find(name))


@user.command()
@click.argument("name")
@click.confirmation_option(prompt="This cannot be undone. Go on?")
def anonymise(name: str) -> None:
    """Close an account and remove its name and address for good. Its annotations stay, under the name printed."""
    with database.opened():
        from hakam_projects.administration import people

        people.anonymise(account := _find(name))
        click.echo(account.username)


@user.command()
@click.argument("name")
@click.argument("directory_name")
def connect(name: str, directory_name: str) -> None:
    """Let someone who has an account already sign in to it with their name and password in the LDAP directory."""
    with database.opened():
        from hakam_projects.accounts import identities
        from hakam_projects.audit import log

        identities.connect(account := _find(name), identities.Person("ldap", directory_name.lower(), name, False, ""))
        log.record("account", None, "connected to the directory", person=account)


@click.command("class")
@click.argument("slug")
@click.argument("file", type=click.File(encoding="utf-8-sig", errors="replace"))
def invite_class(slug: str, file: TextIO) -> None:
    """Make a class annotators. FILE has their mail addresses in any columns, or an account name on each line."""
    with database.opened():
        from hakam import home
        from hakam_projects.projects import classes

        for each in classes.invite(database.find_project(slug), file.read(classes.LONGEST + 1)):
            state = "mailed" if each.mailed else "had an account"
            click.echo(f"{each.name}\t{each.email}\t{(each.path and f'{home.address()}/{each.path}') or state}")
