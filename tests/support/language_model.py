"""An OpenAI-compatible server on loopback, which answers as a test tells it to."""

import json
from contextlib import contextmanager

from tests.support.loopback import Reply, http_server


def completion(content):
    return Reply({"choices": [{"message": {"role": "assistant", "content": content}}]})


def labels(acts=(), *marks, english=True):
    """`acts` maps each kind to its words, with "?" after a kind that is not sure.

    A mark is (label, words, value), and then any traits.
    """
    return {
        "english": english,
        "acts": [
            {"words": words, "kind": kind.strip("?"), "sure": "?" not in kind} for kind, words in dict(acts).items()
        ],
        "marks": [
            {"before": "", "words": words, "label": label, "traits": traits, "value": value}
            for label, words, value, *traits in marks
        ],
    }


def answer(acts=(), *marks, english=True, intent="propose", quoted=()):
    numbered = [one | {"number": number} for number, one in enumerate(quoted, 1)]
    return json.dumps(labels(acts, *marks, english=english) | {"intent": intent, "quoted": numbered})


class LanguageModel:
    """`reply` is the model's text, a `Reply`, or a function that makes either of the prompt."""

    def __init__(self):
        self.reply, self.requests, self.url = Reply(status=503), [], None

    @property
    def prompts(self):
        return [json.loads(request.json["messages"][-1]["content"]) for request in self.requests]

    def respond(self, request):
        self.requests.append(request)
        if request.path != "/v1/chat/completions":
            return Reply(status=404)
        reply = self.reply(json.loads(request.json["messages"][-1]["content"])) if callable(self.reply) else self.reply
        return reply if isinstance(reply, Reply) else completion(reply)


@contextmanager
def language_model():
    model = LanguageModel()
    with http_server(model.respond) as root:
        model.url = f"{root}/v1"
        yield model
