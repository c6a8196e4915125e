"""Tables and queries, on SQLAlchemy Core. Each query function takes a connection; the caller owns the transaction."""
