"""The Celery app. Its one message carries nothing: it tells an idle process to look at the ledger."""

import ssl
from typing import Any
from urllib.parse import quote

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError
from redis.connection import parse_url

from unchart_workers.ledger.connection import WAKE_QUEUE, redis_url
from unchart_workers.logs import log
from unchart_workers.settings import Settings

TASK = "unchart.drain"


def celery_app(settings: Settings) -> Celery:
    url, tls = _broker(redis_url(settings))
    app = Celery("unchart", broker=url, include=["unchart_workers.process"], set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        broker_channel_error_retry=True,  # such as the refusals of a primary that has become a replica
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5},
        broker_use_ssl=tls,
        task_acks_late=True,  # so that a busy worker leaves messages to idle ones
        task_default_queue=WAKE_QUEUE,
        task_ignore_result=True,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
        worker_lost_wait=1,
        worker_max_memory_per_child=settings.job_memory_mb * 1024 // 2,  # kB; a fresh process follows a hungry job
        worker_pool_start_method="spawn",
        worker_prefetch_multiplier=1,
        worker_proc_alive_timeout=300,  # the first start compiles kernels
    )
    return app


def _broker(url: str) -> tuple[str, dict[str, Any] | None]:
    """Celery's URL and TLS settings for the same server. It knows none of redis-py's options, and needs no others."""
    given: dict[str, Any] = dict(parse_url(url))  # type: ignore[no-untyped-call]
    login = ":".join(quote(given.get(name, ""), safe="") for name in ("username", "password")) + "@"
    login, database = login.removeprefix(":@"), given.get("db", 0)
    if "path" in given:
        return f"redis+socket://{login}{quote(given['path'])}?virtual_host={database}", None
    scheme, host = url.partition(":")[0], given.get("host", "localhost")
    tls = {"ssl_cert_reqs": ssl.CERT_REQUIRED} | {name: given[name] for name in given if name.startswith("ssl_")}
    address = f"{f'[{host}]' if ':' in host else host}:{given.get('port', 6379)}"
    return f"{scheme}://{login}{address}/{database}", tls if scheme == "rediss" else None


def wake(app: Celery, count: int) -> None:
    """A lost message costs only time: every worker's heartbeat sends what is missing."""
    if not count:
        return
    try:
        with app.connection_for_write() as connection:  # a kept one would stay on the old primary after a failover
            connection.ensure_connection(max_retries=0)
            for _ in range(count):
                app.send_task(TASK, connection=connection, retry=False, ignore_result=True)
    except (OperationalError, RedisError, OSError) as error:
        log.warning("could not wake a worker", extra={"cause": str(error)})
