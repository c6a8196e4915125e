"""`python -m sherlock`."""

from sherlock.cli import main

main(prog_name="sherlock")
