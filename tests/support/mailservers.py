"""Real mail servers on loopback: Dovecot, and an SMTP server with TLS that delivers into Dovecot's mailboxes."""

import getpass
import grp
import os
import pwd
import shutil
import smtplib
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from email import message_from_bytes, policy
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from imapclient import IMAPClient

from tests.support.loopback import HOST, Reply, certificate, eventually, free_port, http_server, listening

PASSWORD = "mail-secret"
AUTHSERV_ID = "mx.example.com"

_DOVECOT = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
listen = {host}
protocols = imap
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {login_user}
first_valid_uid = 1
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
ssl = required
ssl_cert = <{certificate.path}
ssl_key = <{certificate.key_path}
mail_location = maildir:{root}/mail/%u
mail_fsync = never
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {root}/oauth2.conf
}}
passdb {{
  driver = static
  mechanisms = plain
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""


class Dovecot:
    """Every address has a mailbox that opens with PASSWORD. Set `token_owner` to say whose an OAuth token is."""

    def __init__(self):
        self.port, self.starttls_port = free_port(), free_port()
        self.token_owner = lambda token: None

    def environment(self):
        settings = {"HOST": HOST, "PORT": str(self.port), "SECURITY": "tls", "PASSWORD": PASSWORD}
        return certificate().environment | {f"SHERLOCK_IMAP_{name}": value for name, value in settings.items()}

    def client(self, address):
        client = IMAPClient(HOST, self.port, ssl_context=certificate().client_context(), timeout=30)
        client.login(address, PASSWORD)
        return client

    def deliver(self, address, raw, received=None, folder="INBOX"):
        with self.client(address) as client:
            client.append(folder, raw, msg_time=received)

    def inbox(self, address):
        """The address's mail, oldest first, as EmailMessages."""
        with self.client(address) as client:
            client.select_folder("INBOX", readonly=True)
            fetched = client.fetch(client.search(), ["BODY.PEEK[]"])
        return [message_from_bytes(fetched[uid][b"BODY[]"], policy=policy.default) for uid in sorted(fetched)]

    def introspect(self, request):
        owner = self.token_owner(request.form["token"])
        return Reply({"active": "true" if owner else "false", "email": owner or ""})


@contextmanager
def dovecot_server():
    program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program or not subprocess.check_output([program, "--version"]).startswith(b"2.3"):
        pytest.skip("needs Dovecot 2.3")
    server = Dovecot()
    user, login_user = ("dovecot", "dovenull") if os.getuid() == 0 else (getpass.getuser(),) * 2
    group = grp.getgrgid(pwd.getpwnam(user).pw_gid).gr_name
    with TemporaryDirectory() as folder, http_server(server.introspect) as introspection:
        root = Path(folder)
        root.chmod(0o755)
        (root / "mail").mkdir()
        shutil.chown(root / "mail", user, group)
        (root / "oauth2.conf").write_text(
            f"introspection_mode = post\nintrospection_url = {introspection}/\n"
            "active_attribute = active\nactive_value = true\n"
        )
        people = {"user": user, "group": group, "login_user": login_user, "password": PASSWORD}
        ports = {"host": HOST, "port": server.port, "starttls_port": server.starttls_port}
        (root / "dovecot.conf").write_text(_DOVECOT.format(root=root, certificate=certificate(), **people, **ports))
        with subprocess.Popen([program, "-F", "-c", root / "dovecot.conf"]) as process:
            try:
                eventually(lambda: listening(server.port) or process.poll() is not None)
                assert process.poll() is None, "Dovecot did not start"
                yield server
            finally:
                process.terminate()


class Smtp:
    """It needs TLS and a login, and vouches for every sender as AUTHSERV_ID. `refusals` maps recipients to answers."""

    def __init__(self, dovecot, security):
        self.dovecot, self.security, self.port = dovecot, security, free_port()
        self.envelopes, self.refusals, self.tokens = [], {}, {}

    def environment(self):
        settings = {"HOST": HOST, "PORT": str(self.port), "SECURITY": self.security, "PASSWORD": PASSWORD}
        variables = {f"SHERLOCK_SMTP_{name}": value for name, value in settings.items()}
        return certificate().environment | variables | {"SHERLOCK_AUTHSERV_ID": AUTHSERV_ID}

    def submit(self, raw):
        """Send a mail to its To and Cc, as its author's mail program would."""
        message = message_from_bytes(raw, policy=policy.SMTP)
        with smtplib.SMTP(HOST, self.port, timeout=30) as client:
            client.starttls(context=certificate().client_context())
            client.login(message["From"].addresses[0].addr_spec, PASSWORD)
            client.send_message(message)

    async def auth_XOAUTH2(self, server, arguments):
        token = b64decode(arguments[1]).decode().split("\x01")[1].removeprefix("auth=Bearer ")
        return AuthResult(success=token in self.tokens, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        verdict = (
            f"Authentication-Results: {AUTHSERV_ID}; dmarc=pass header.from={envelope.mail_from.partition('@')[2]}\r\n"
        )
        for recipient in envelope.rcpt_tos if self.dovecot else ():
            self.dovecot.deliver(recipient, verdict.encode() + envelope.original_content)
        return "250 OK"


@contextmanager
def smtp_server(dovecot=None, security="starttls"):
    server, context = Smtp(dovecot, security), certificate().server_context()
    tls = {"tls_context": context, "require_starttls": True, "auth_required": True}
    controller = Controller(
        server,
        HOST,
        server.port,
        server_hostname=AUTHSERV_ID,
        ready_timeout=30,
        authenticator=lambda *args: AuthResult(success=args[-1].password == PASSWORD.encode(), handled=False),
        **(tls if security == "starttls" else {"ssl_context": context, "auth_require_tls": False}),
    )
    controller.start()
    try:
        yield server
    finally:
        controller.stop()
