from typing import Any

from django import template
from django.utils import timezone

from predictability.charts.record import prediction_rows
from predictability.queries.record import between
from predictability.record.entries import NOT_STANDING
from predictability.tennis import Tour

register = template.Library()
SHOWN_PER_TOUR = 4


@register.inclusion_tag("record/today.html")
def todays_predictions() -> dict[str, Any]:
    today = timezone.now().date()
    rows = [row for row in between(today, today) if row.status not in NOT_STANDING]
    rows.sort(key=lambda row: (row.starts_at is None, row.starts_at))
    shown = [row for tour in Tour for row in [r for r in rows if r.tour == tour][:SHOWN_PER_TOUR]]
    return {"today": today, "count": len(rows), "rows": prediction_rows(shown, with_event=True)}
