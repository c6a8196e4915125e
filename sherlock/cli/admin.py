"""`sherlock admin`."""

import secrets
import sys

import click

from sherlock.errors import InputError
from sherlock.service.context import Service, open_service
from sherlock.storage import admins


@click.group()
def command() -> None:
    """Manage logins for the admin pages."""


@command.command()
@click.argument("name")
@click.option("--password", envvar="SHERLOCK_ADMIN_PASSWORD", show_envvar=True, help="Else it is asked for or read.")
def add(name: str, password: str | None) -> None:
    """Make the login NAME, or give it a new password.

    Without a terminal, the password is the first line of standard input. An empty one is generated and printed.
    """
    if password is None:
        password = ask_password() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
    create(open_service(), name, password)


def ask_password() -> str:
    return click.prompt(
        "Admin password (empty to generate one)", "", hide_input=True, confirmation_prompt=True, show_default=False
    )


def create(service: Service, name: str, password: str) -> None:
    """Save a login, with a generated password if none is given."""
    chosen = password or secrets.token_urlsafe(15)
    with service.write() as db:
        admins.save(db, name, chosen)
        admins.record(db, "cli", "save admin", name)
    click.echo(f"{name} can sign in at {service.settings.base_url}/admin")
    if not password:
        click.echo(f"Password: {chosen}")


@command.command("list")
def list_admins() -> None:
    """Show every login."""
    with open_service().read() as db:
        click.echo("\n".join(admins.names(db)) or "There are no admins yet.")


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete the login NAME."""
    with open_service().write() as db:
        if not admins.remove(db, name):
            raise InputError(f"There is no admin named {name!r}.")
        admins.record(db, "cli", "remove admin", name)
    click.echo(f"Removed {name}.")
