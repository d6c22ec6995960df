from typing import Any

from predictability.management.base import SiteCommand
from tennis_site.celery import run_beat


class Command(SiteCommand):
    help = "Run Celery's scheduler alone."

    def handle(self, *args: Any, **options: Any) -> None:
        run_beat()
