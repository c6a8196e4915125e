"""Sherlock reads scheduling mail."""
