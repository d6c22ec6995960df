"""Celery's two doors into the site."""

from django.db import close_old_connections

from predictability.runs import broker
from predictability.runs.execution import execute
from predictability.runs.sweep import sweep
from tennis_site.celery import app


@app.task
def run(run_id: int) -> None:
    close_old_connections()
    execute(run_id)


@app.task
def tick() -> None:
    close_old_connections()
    broker.prune_delivered()
    sweep()
