"""The job ledger, the blob store and the Celery workers."""
