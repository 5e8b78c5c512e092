"""The Celery app. Its one message carries nothing: it tells an idle process to look at the ledger."""

import ssl

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from unchart_workers.ledger.client import WAKE_QUEUE, redis_url
from unchart_workers.logs import log
from unchart_workers.settings import Settings

TASK = "unchart.drain"


def celery_app(settings: Settings) -> Celery:
    url = redis_url(settings)
    if url.startswith("unix://"):
        url = (
            url.replace("unix://", "redis+socket://", 1)
            .replace("?db=", "?virtual_host=")
            .replace("&db=", "&virtual_host=")
        )
    app = Celery("unchart", broker=url, include=["unchart_workers.process"], set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5},
        broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED} if url.startswith("rediss://") else None,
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


def wake(app: Celery, count: int) -> None:
    """A lost message costs only time: every worker's heartbeat sends what is missing."""
    try:
        for _ in range(count):
            app.send_task(TASK, retry=False, ignore_result=True)
    except (OperationalError, RedisError, OSError) as error:
        log.warning("could not wake a worker", extra={"cause": str(error)})
