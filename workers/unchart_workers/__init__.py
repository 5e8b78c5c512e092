"""Durable jobs: a ledger in Redis, a blob store, and the Celery workers that run them."""
