"""The process that listens to the assistant's mailbox: `python -m worker.listeners`."""

from threading import Event

from sherlock.connectors.factory import open_mailbox
from sherlock.errors import SherlockError
from sherlock.service.context import open_service
from sherlock.service.listening import listen
from sherlock.service.logs import start_logging


def main() -> None:
    """Listen until the process is ended, which is safe at any moment."""
    service = open_service(migrate=False)
    if (mailbox := open_mailbox(service.settings)) is None:
        raise SherlockError("No mailbox is set. Set SHERLOCK_IMAP_HOST, SHERLOCK_GRAPH_TENANT_ID or SHERLOCK_EWS_URL.")
    start_logging(service.settings.log_level)
    listen(service, mailbox, Event())


if __name__ == "__main__":
    main()
