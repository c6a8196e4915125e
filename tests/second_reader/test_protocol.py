"""The request, and what comes of a server that is dead, slow, throttling or babbling."""

import itertools
import os
import threading

import pytest

from sherlock.connectors.language_model import LanguageModel
from sherlock.errors import InputError, SherlockError, TransientError
from sherlock.reading.second.answer import SCHEMA, answer_in
from sherlock.settings import Settings, from_environment
from tests.support.language_model import answer, language_model
from tests.support.loopback import HOST, Reply, free_port


def ask(url, name=None, key=None, seconds=30):
    return LanguageModel(url, name, key, seconds).ask("Label this.", "{}", SCHEMA)


def test_the_request_has_the_model_the_key_and_the_schema(model):
    model.reply = "Hello"
    assert (ask(model.url + "/", "qwen", "k3y"), ask(model.url)) == ("Hello", "Hello")
    named, bare = model.requests
    assert (named.json["model"], named.headers["Authorization"]) == ("qwen", "Bearer k3y")
    assert named.json["response_format"]["json_schema"]["schema"] == SCHEMA
    assert ("model" in bare.json, "Authorization" in bare.headers) == (False, False)


def test_the_schema_is_one_that_strict_servers_take():
    objects = [SCHEMA, *(part for part in SCHEMA["$defs"].values() if part["type"] == "object")]
    assert len(objects) == 4
    for part in objects:
        assert (part["required"], part["additionalProperties"]) == (list(part["properties"]), False)


def test_a_model_that_takes_no_temperature_is_asked_without(model):
    replies = iter([Reply({"error": {"message": "Unsupported value: 'temperature'"}}, 400), "Hello"])
    model.reply = lambda _: next(replies)
    assert (ask(model.url), ["temperature" in request.json for request in model.requests]) == ("Hello", [True, False])


@pytest.mark.parametrize("form", ["```json\n%s\n```", "<think>Is it {this}?</think>\n%s", "Here it is: %s"])
def test_thoughts_and_fences_around_an_answer_are_passed_over(form):
    assert answer_in(form % answer(intent="cancel")).intent == "cancel"


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(status=429, headers={"Retry-After": "3600"}), "busy or down"),
        (Reply(status=500), "busy or down"),
        (Reply(status=401), "SHERLOCK_LLM_KEY"),
        (Reply(b"<html>Welcome</html>"), "chat completion"),
        (Reply(b"[" * 100_000), "chat completion"),
        (Reply({"choices": []}), "chat completion"),
        (Reply({"choices": [{"message": {"content": None, "refusal": "No."}}]}), "chat completion"),
        (Reply({"choices": [{"message": {"content": "{}"}}], "usage": {"prompt_tokens": 4096}}), "cut the prompt"),
        (Reply(itertools.repeat(b"la " * 10_000)), "more than 1,048,576 bytes"),
    ],
)
def test_a_bad_reply_is_named_and_not_asked_for_again(model, reply, said):
    model.reply = reply
    with pytest.raises(SherlockError, match=said):
        ask(model.url)
    assert len(model.requests) == 1


def test_a_dead_server():
    with pytest.raises(TransientError, match="can't be reached"):
        ask(f"http://{HOST}:{free_port()}/v1")


@pytest.mark.parametrize("drips", [False, True])
def test_a_server_that_never_finishes_is_given_up(model, drips):
    over = threading.Event()

    def drops():
        while not over.wait(0.02):
            yield b" "

    model.reply = lambda _: Reply(drops()) if drips else over.wait(60) and "Too late"
    with pytest.raises(TransientError, match="took too long"):
        ask(model.url, seconds=0.3)
    over.set()


def test_mail_follows_no_redirect_and_no_proxy_to_this_machine(model):
    with language_model() as elsewhere:
        os.environ.update(http_proxy=elsewhere.url, all_proxy=elsewhere.url, no_proxy="", NO_PROXY="")
        model.reply = Reply(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"})
        with pytest.raises(SherlockError, match="HTTP 307"):
            ask(model.url)
    assert (len(model.requests), elsewhere.requests) == (1, [])


@pytest.mark.parametrize(("name", "value"), [("URL", "localhost:11434"), ("KEY", "k3y\nX: 1"), ("CUTOFF", "90")])
def test_a_bad_setting_is_named_without_its_value(name, value):
    os.environ[f"SHERLOCK_LLM_{name}"] = value
    with pytest.raises(InputError, match=f"SHERLOCK_LLM_{name}") as raised:
        from_environment(Settings)
    assert value not in str(raised.value)
