"""The background processes: Celery workers, the sweeper and mailbox listeners."""
