"""The process that listens to the assistant's mailbox: `python -m worker.listeners`."""

from threading import Event

from sherlock.connectors.factory import open_mailbox
from sherlock.errors import SherlockError
from sherlock.service.context import open_service
from sherlock.service.listening import listen
from sherlock.service.logs import start_logging


def main() -> None:
    """Listen until the process is ended, which is safe at any moment."""
    try:
        service = open_service()
        mailbox = open_mailbox(service.settings)
    except SherlockError as error:
        raise SystemExit(str(error)) from None
    if mailbox is None:
        raise SystemExit("No mailbox is set. Set SHERLOCK_IMAP_HOST, SHERLOCK_GRAPH_TENANT_ID or SHERLOCK_EWS_URL.")
    start_logging(service.settings.log_level)
    listen(service, mailbox, Event())


if __name__ == "__main__":
    main()
