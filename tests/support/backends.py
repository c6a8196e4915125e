"""Private PostgreSQL and Redis servers on free loopback ports."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path

import redis

from tests.support.loopback import eventually, free_port

_INITDB = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
AVAILABLE = bool(_INITDB and shutil.which("redis-server") and find_spec("psycopg"))


class Server:
    """A server process with a folder of its own. Use it in a `with` block."""

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="sherlock-test-"))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Server):
    def __init__(self, durable=False):
        super().__init__()
        self.durable = durable
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-U", "sherlock", "-A", "trust", "-E", "UTF8", "--no-sync", "--locale=C").check_returncode()

    def _run(self, program, *arguments, how=subprocess.run):
        command = [Path(_INITDB).resolve().with_name(program), "-D", self.folder, *arguments]
        return how(command, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def start(self):
        options = "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", f"fsync={self.durable}"
        self.process = self._run("postgres", *options, how=subprocess.Popen)
        eventually(lambda: self._execute("SELECT 1"))

    def stop(self):
        """Stop at once, as in a crash, so that the next start runs recovery."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        assert self._execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def emptied_database(self):
        """The same database each time, which is far quicker than a new one."""
        assert self._execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return self._url("postgres")

    def _url(self, name):
        return f"postgresql://sherlock@127.0.0.1:{self.port}/{name}"

    def _execute(self, statement):
        import psycopg

        try:
            with psycopg.connect(self._url("postgres"), autocommit=True) as db:
                db.execute(statement)
        except psycopg.OperationalError:
            return False
        return True


class Redis(Server):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(self.flush)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def flush(self):
        try:
            with redis.Redis("127.0.0.1", self.port, retry=None) as client:
                return client.flushall()
        except redis.ConnectionError:
            return False
