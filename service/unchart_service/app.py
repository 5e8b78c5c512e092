"""The FastAPI app. `python -m unchart_service.app` prints its OpenAPI document."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline

from unchart import __version__
from unchart_service.access import LocalOnly
from unchart_service.problems import answer_with_problems
from unchart_service.routes import (
    batches,
    clean,
    clusters,
    collections,
    extract,
    files,
    jobs,
    operations,
    outline,
    trend,
)
from unchart_service.spec import PROBLEMS, complete_schema, refuse_unknown_parameters
from unchart_service.state import Gateway
from unchart_service.uploads.hangup import HangUp
from unchart_service.webhooks.delivery import deliver_forever
from unchart_service.workbench import mount_workbench

ROUTES = (extract, trend, clean, clusters, outline, collections, jobs, files, batches, operations)


def create_app(gateway: Gateway | None) -> FastAPI:
    """With no gateway, the app can only describe itself."""
    app = FastAPIOffline(
        title="unchart",
        version=__version__,
        summary="Turns chart images into data.",
        redoc_url=None,
        redirect_slashes=False,
        responses=PROBLEMS,
        dependencies=[Depends(refuse_unknown_parameters)],
        lifespan=_background_work,
        generate_unique_id_function=lambda route: route.name,
        separate_input_output_schemas=False,
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.gateway = gateway
    for module in ROUTES:
        app.include_router(module.router)
    mount_workbench(app)
    answer_with_problems(app)
    complete_schema(app)
    if gateway and not gateway.settings.api_keys:
        app.add_middleware(LocalOnly)
    app.add_middleware(HangUp)
    return app


@asynccontextmanager
async def _background_work(app: FastAPI) -> AsyncIterator[None]:
    gateway: Gateway = app.state.gateway
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(gateway.waiter.listen()), group.create_task(deliver_forever(gateway))]
        yield
        for task in tasks:
            task.cancel()


def openapi_text() -> str:
    return json.dumps(create_app(None).openapi(), indent=1) + "\n"


if __name__ == "__main__":
    print(openapi_text(), end="")
