"""The tables of both papers, on the data that we have."""
