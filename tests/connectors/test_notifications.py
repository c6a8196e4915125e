"""Push notifications: the real listener and webhook, between the doubles of Exchange and Microsoft 365."""

import threading
from contextlib import contextmanager
from datetime import timedelta

import pytest
from werkzeug.serving import make_server

from sherlock.connectors.factory import open_mailbox
from sherlock.service import listening, subscriptions
from sherlock.service.subscriptions import standing
from sherlock.settings import Settings
from sherlock.storage.database import now
from tests.connectors.examples import ASSISTANT, mail
from tests.support import ews_xml
from tests.support.loopback import HOST, eventually, free_port
from webhook.app import create_app

SAMPLE = ews_xml.SCHEMA.parents[1] / "samples/ews-push-status.xml"


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path, address=ASSISTANT, public_url=f"http://{HOST}:{free_port()}")


@pytest.fixture
def webhook(service):
    server = make_server(HOST, service.settings.public_url.port, create_app(service), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server.app.test_client()
    server.shutdown()
    server.server_close()


@contextmanager
def listener(service, quiet_seconds=600):
    """Yields once it has subscribed and caught up. By default only a notification makes it look again."""
    stop, mailbox = threading.Event(), open_mailbox(service.settings)
    waiting, wait = threading.Event(), stop.wait
    stop.wait = lambda seconds: waiting.set() or wait(seconds)
    thread = threading.Thread(target=listening.listen, args=(service, mailbox, stop, quiet_seconds))
    thread.start()
    try:
        assert waiting.wait(60)
        yield
    finally:
        stop.set()
        thread.join()


def stored(service):
    with service.read() as db:
        return db.exec_driver_sql("SELECT count(*) FROM messages").scalar()


def deliver_and_wait(double, service):
    before = stored(service)
    double.deliver(ASSISTANT, mail("Tuesday?"))
    eventually(lambda: stored(service) == before + 1)


def test_a_notification_brings_the_mail_and_a_restart_keeps_the_subscription(microsoft, service, webhook):
    with listener(service):
        deliver_and_wait(microsoft, service)
    (first,) = microsoft.subscriptions
    microsoft.deliver(ASSISTANT, mail("While nobody listens"))
    with listener(service):
        assert stored(service) == 2
        deliver_and_wait(microsoft, service)
    assert list(microsoft.subscriptions) == [first]


def test_mail_arrives_through_dropped_notifications_and_throttling(microsoft, service, webhook):
    with listener(service, quiet_seconds=0.2):
        microsoft.drop_notifications, microsoft.throttle = True, 2
        deliver_and_wait(microsoft, service)


def test_a_subscription_that_expired_in_silence_is_replaced(microsoft, service, webhook, monkeypatch):
    with listener(service):
        microsoft.subscriptions.clear()
    monkeypatch.setattr(subscriptions, "now", lambda: now() + timedelta(days=4))
    subscriptions.keep_subscribed(service, open_mailbox(service.settings))
    monkeypatch.setattr(subscriptions, "now", now)
    with listener(service):
        deliver_and_wait(microsoft, service)
    assert list(microsoft.subscriptions) == [standing(service).id]


def test_graph_subscriptions_are_renewed_and_made_again_on_lifecycle_events(graph, service, webhook):
    with listener(service):
        first = standing(service).id
        graph.lifecycle("reauthorizationRequired")
        eventually(lambda: "renew" in graph.requests and not standing(service).is_due)
        assert list(graph.subscriptions) == [first]

        graph.drop_notifications = True
        graph.deliver(ASSISTANT, mail("Tuesday?"))
        graph.lifecycle("missed")
        eventually(lambda: stored(service) == 1)

        graph.drop_notifications = False
        graph.lifecycle("subscriptionRemoved")
        eventually(lambda: standing(service).id not in (first, None))
        deliver_and_wait(graph, service)


def test_graph_replaces_a_subscription_whose_answer_was_lost(graph, service, webhook, monkeypatch):
    monkeypatch.setattr(subscriptions, "_RETRY", timedelta(0))
    graph.lose_answer_to = "subscribe"
    assert subscriptions.keep_subscribed(service, open_mailbox(service.settings)).id is None
    assert [subscriptions.keep_subscribed(service, open_mailbox(service.settings)).id] == list(graph.subscriptions)


def test_graph_is_polled_while_it_cannot_reach_the_webhook(graph, service, monkeypatch):
    stop, mailbox = threading.Event(), open_mailbox(service.settings)
    monkeypatch.setattr(mailbox, "wait", lambda seconds: stop.set())
    graph.deliver(ASSISTANT, mail("Tuesday?"))
    listening.listen(service, mailbox, stop)
    assert (stored(service), graph.subscriptions) == (1, {})


def test_graph_entries_need_our_secret_and_our_subscription(graph, service, webhook):
    subscriptions.keep_subscribed(service, open_mailbox(service.settings))
    (ours,) = graph.subscriptions.values()
    good = {"subscriptionId": ours["id"], "clientState": ours["clientState"]}
    bad = [good | {"clientState": "guess"}, good | {"clientState": None}, good | {"subscriptionId": "other"}]
    for entries, prompts in ((bad, 0), ([*bad, good], 1)):
        assert webhook.post("/notifications/graph", json={"value": entries}).status_code == 202
        assert standing(service).prompts == prompts


def test_an_exchange_heartbeat_keeps_our_subscription_and_ends_a_stale_one(exchange, service, webhook):
    before = subscriptions.keep_subscribed(service, open_mailbox(service.settings))
    exchange.subscriptions["stale"] = exchange.subscriptions[before.id]
    for subscription_id in list(exchange.subscriptions):
        exchange.notify(subscription_id)
    assert list(exchange.subscriptions) == [before.id]
    assert (standing(service).due > before.due, standing(service).prompts) == (True, 0)

    exchange.subscriptions[before.id]["url"] += "wrong"
    exchange.deliver(ASSISTANT, mail("Tuesday?"))
    assert (exchange.subscriptions, standing(service).prompts) == ({}, 0)


@pytest.mark.skipif(not SAMPLE.exists(), reason="needs a sample notification")
def test_a_real_exchange_heartbeat_is_answered(webhook):
    response = webhook.post("/notifications/ews/unknown", data=SAMPLE.read_bytes())
    assert (response.status_code, response.mimetype, ews_xml.schema_faults(response.data)) == (200, "text/xml", [])


@pytest.mark.parametrize("path", ["/notifications/graph", "/notifications/ews/x"])
def test_what_is_no_notification_is_refused(webhook, path):
    bodies = (b"", b"\xff{", b"[]", b"<a/>", ews_xml.envelope(ews_xml.M.SendNotification()), b" " * 2**21)
    assert [webhook.post(path, data=body).status_code for body in bodies] == [400] * 5 + [413]
