"""Inbound-mail providers. Each module checks its provider's credentials and hands raw MIME to the one intake."""

from flask import Blueprint

from webhook.providers import mailgun, postmark, sendgrid

blueprint = Blueprint("providers", __name__, url_prefix="/inbound")
blueprint.add_url_rule("/mailgun/mime", "mailgun", mailgun.receive, methods=["POST"])
blueprint.add_url_rule("/postmark", "postmark", postmark.receive, methods=["POST"])
blueprint.add_url_rule("/sendgrid", "sendgrid", sendgrid.receive, methods=["POST"])
