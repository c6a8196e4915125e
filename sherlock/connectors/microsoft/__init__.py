"""What Exchange and Microsoft 365 have in common."""
