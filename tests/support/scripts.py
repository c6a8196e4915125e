"""Plays the scripts of data/conversations through the service in this process, and judges them by `converse`.

    python -m tests.support.scripts FILE... [--labels FILE] [--misses] [--only ID,ID]

With labels, they take the place of the model, which proves composition and the scheduler by themselves.
"""

import argparse
import json
import os
import re
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from difflib import SequenceMatcher
from email import message_from_bytes, policy
from pathlib import Path
from unittest import mock
from uuid import uuid4

import time_machine

from sherlock.event import Event
from sherlock.mail.text import isolate
from sherlock.reading.assemble import assemble
from sherlock.reading.confidence import TRUSTING
from sherlock.reading.labelled import judgement_of, unmarked
from sherlock.service import intake, readings
from sherlock.service.context import open_service
from sherlock.settings import Settings
from sherlock.storage import queue, users
from sherlock.storage.calendars import BuiltinCalendar
from tests.support import converse
from tests.support.service import plain_environment, work

FOLDER = Path(__file__).parents[2] / "data" / "conversations"


class LocalService:
    """What `converse.Service` is to the real one."""

    delivers = False

    def __init__(self, folder, scripts):
        settings = Settings(data_dir=Path(folder), address=converse.ASSISTANT, authserv_id="mx.example.com")
        self.service, self.sent, self.exits = open_service(settings), [], ExitStack()
        self.exits.enter_context(mock.patch("sherlock.service.stages.send.open_transport", lambda _: self))
        for script in scripts.values():
            address, zone = script.address(script.organizer), script.zone.key
            user = users.User(address, zone, name=script.names[script.organizer], calendar="builtin")
            user.preferences["holidays"] = "none"
            with self.service.write() as db:
                users.save(db, self.service.vault, user)
            for start, end in script.busy:
                event = Event(uuid4().hex, start, end, zone, "Private", address)
                BuiltinCalendar(self.service.database, address, zone).put(event)

    def call(self, path, body):
        intake.accept(self.service, body, "test")

    def send(self, raw, *_, **__):
        self.sent.append(message_from_bytes(raw, policy=policy.default))

    def settle(self):
        work(self.service)
        with self.service.read() as db:
            assert not queue.listed(db, cause="bug"), "a job crashed; see the captured log"
        sent, self.sent = self.sent, []
        return sent

    def stop(self):
        self.exits.close()


class LabelledReader:
    """Reads by the labels of a file whose lines are `ID.N STATE | ACTS | marked text`, with <2.day> for {2.day}."""

    def __init__(self, path):
        lines = (line.split(" | ", 2) for line in Path(path).read_text().splitlines())
        self.labels = {head.split()[0]: (acts.split(), marked.replace("\\n", "\n")) for head, acts, marked in lines}
        self.written = defaultdict(list)

    def note(self, play, step):
        """Keep the labels of the mail that a step has just written."""
        number = next(n for n, other in enumerate(play.script.steps, 1) if other is step)
        kinds, marked = self.labels[f"{play.script.id}.{number}"]
        template = re.sub(r"<[\w.]+>", r"(.+?)", re.escape(unmarked(marked)[0]).replace(r"\.", "."))
        filled = iter(re.fullmatch(template, play.log[-1].partition(": ")[2], re.S).groups())
        text, spans = unmarked(re.sub(r"<[\w.]+>", lambda _: next(filled), marked))
        counted = [replace(s, start=len(_squeezed(text[: s.start])), end=len(_squeezed(text[: s.end]))) for s in spans]
        self.written[play.script.id].insert(0, (_squeezed(text), counted, set(kinds) - {"chat"}))

    def judge(self, message):
        """The mail may have lost its signature and gained spaces, so offsets are counted without those."""
        places = [at for at, character in enumerate(message.text) if not character.isspace()]
        script, seen = re.match(r"\w*", message.author.partition("@")[2])[0], _squeezed(message.text)
        for written, spans, kinds in self.written[script]:
            blocks = SequenceMatcher(None, written, seen, autojunk=False).get_matching_blocks()
            found = {at + step: places[there + step] for at, there, size in blocks for step in range(size)}
            if len(found) == len(seen) and blocks[0].size >= min(len(seen), 20):
                kept = [replace(s, start=found[s.start], end=found[s.end - 1] + 1) for s in spans if s.end - 1 in found]
                return judgement_of(message, kept, kinds)
        return judgement_of(message, (), ())

    def read_many(self, messages):
        earlier = lambda message: self.judge(isolate(message))  # noqa: E731
        return [assemble(m, self.judge(m), earlier, self.read_many, TRUSTING) for m in map(isolate, messages)]


def _squeezed(text):
    return "".join(text.split())


def play(paths, labels=None, only=(), explain=False, settings=()):
    """Each script's `Play`. To `explain` is to put each mail's acts in its log. `settings` are the service's."""
    scripts = [script for path in paths for script in converse.read_scripts(path) if not only or script.id in only]
    reader, plays = labels and LabelledReader(labels), {}

    class Play(converse.Play):
        def compose(self, step):
            mail = super().compose(step)
            plays[mail["Message-ID"].strip()] = self
            if reader:
                reader.note(self, step)
            return mail

    def dump(read, dump=readings.dump):
        plays[read.mail.message_id].log.append(f"    {_explained(read)}")
        return dump(read)

    with ExitStack() as patches:
        patches.enter_context(time_machine.travel(converse.START))
        patches.enter_context(mock.patch.multiple(converse, Service=LocalService, Play=Play, SHIFT=timedelta()))
        model = {name: value for name, value in os.environ.items() if name == "SHERLOCK_MODEL"}
        chosen = {f"SHERLOCK_{name.upper()}": str(value) for name, value in dict(settings).items()}
        patches.enter_context(mock.patch.dict(os.environ, plain_environment() | model | chosen, clear=True))
        if reader:
            patches.enter_context(mock.patch("sherlock.service.stages.read.reader_for", lambda _: reader))
        if explain:
            patches.enter_context(mock.patch.object(readings, "dump", dump))
        return converse.play_all(scripts)


def _explained(read):
    reading = read.reading
    acts = [
        f"{'>' * a.quoted}{a.kind} {a.probability:.2f} {a.person.split('@')[0]} {a.number or a.value}"
        for a in reading.acts
    ]
    roles = [f"{entity.role[0]}:{entity.text}" for entity in reading.entities if entity.role != "irrelevant"]
    roles += [f">{e.role[0]}:{e.text}" for e in reading.evidence if e.source == "earlier" and e.text]
    times = [
        f"{sign}{w.start:%a%d %H:%M}{'' if w.exact else f'-{w.end:%a%d %H:%M}'}"
        for sign, windows in (("+", reading.available), ("-", reading.unavailable))
        for w in windows[:4]
    ]
    return f"[{read.message.conversation and read.message.conversation.phase}] " + ", ".join(
        [*acts, *roles, *times, *reading.review_reasons]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+")
    parser.add_argument("--labels")
    parser.add_argument("--misses", action="store_true", help="print each conversation that went wrong")
    parser.add_argument("--only", default="", help="ids, with commas between; these are printed")
    args = parser.parse_args()
    plays = play(args.files, args.labels, list(filter(None, args.only.split(","))), explain=True)
    for one in plays:
        if args.only or (args.misses and one.failed):
            print(f"\n= {one.script.id}: {one.outcome}, wanted: {one.failed}")
            print("\n".join("  " + " ".join(entry.split()) for entry in one.log))
    print(json.dumps(converse.shares(plays)))


if __name__ == "__main__":
    main()
