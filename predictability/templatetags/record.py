from typing import Any

from django import template
from django.utils import timezone

from predictability.charts.record import prediction_rows
from predictability.queries.record import between, listings
from predictability.tennis import Tour

register = template.Library()
SHOWN_PER_TOUR = 4


@register.inclusion_tag("record/today.html")
def todays_predictions() -> dict[str, Any]:
    today = timezone.now().date()
    rows = listings(between(today, today).standing().order_by("entry__starts_at", "entry"))
    shown = [row for tour in Tour for row in [r for r in rows if r.tour == tour][:SHOWN_PER_TOUR]]
    return {"today": today, "count": len(rows), "rows": prediction_rows(shown, with_event=True)}
