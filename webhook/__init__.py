"""The web process: inbound mail, the API and the pages."""
