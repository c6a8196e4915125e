"""Time the mail reader on ordinary and on large mail, in CPU milliseconds: python benchmarks/mail_speed.py"""

import base64
import time
from collections.abc import Callable
from functools import partial

from sherlock.mail.headers import read_headers
from sherlock.mail.mime import read_mail

HEADER = (
    "From: Ada Byrne <ada@example.com>\r\nTo: Bo Lind <bo@example.org>\r\nCc: sherlock@example.com\r\n"
    "Subject: Re: Plans\r\nDate: Tue, 2 Mar 2027 09:15:00 -0500\r\nMessage-ID: <m1@example.com>\r\n"
)
LINE = "Could we find half an hour next week? I am away on Wednesday, sadly.\r\n"
QUOTE = "\r\nFrom: Bo Lind <bo@example.org>\r\nSent: 1 March 2027 16:30\r\nTo: Ada\r\nSubject: Plans\r\n\r\n"


def mail(body: str, kind: str = "text/plain") -> bytes:
    return f"{HEADER}Content-Type: {kind}\r\n\r\n{body}".encode()


def with_attachment(megabytes: float) -> bytes:
    data = base64.encodebytes(bytes(int(megabytes * 1e6))).decode()
    parts = f"--b\r\n\r\n{LINE}--b\r\nContent-Type: application/pdf\r\n\r\n{data}--b--\r\n"
    return mail(parts, "multipart/mixed; boundary=b")


def milliseconds(work: Callable[[], object]) -> float:
    """The best of five runs."""
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times) * 1000


def main() -> None:
    """Print one line for each kind of mail. Large kinds come in two sizes, to show how time grows."""
    ordinary = mail(f"{LINE * 4}\r\nBest,\r\nAda\r\n{QUOTE}{LINE * 4}")
    cases = {"ordinary reply": ordinary}
    for scale in (1, 10):
        cases[f"{100 * scale} KB of text"] = mail(LINE * 1430 * scale)
        cases[f"{100 * scale} KB of HTML"] = mail(f"<p>{LINE}</p>" * 1300 * scale, "text/html")
        cases[f"{200 * scale} quoted messages"] = mail(LINE + (QUOTE + LINE * 4) * 200 * scale)
        cases[f"{2.5 * scale:g} MB attachment"] = with_attachment(2.5 * scale)
    print(f"{'headers only':24}{milliseconds(partial(read_headers, ordinary)):8.2f}")
    for name, raw in cases.items():
        print(f"{name:24}{milliseconds(partial(read_mail, raw)):8.2f}")


if __name__ == "__main__":
    main()
