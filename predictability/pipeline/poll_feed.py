"""Fetch the fixtures feed within its free quota, and publish what it announces."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from predictability.db.locks import exclusive
from predictability.errors import UserError
from predictability.models.fixtures import FeedRequest
from predictability.pipeline.publish import NO_RATINGS, publish
from predictability.progress import Progress, silent
from predictability.queries.matchup import has_ratings
from predictability.queries.stored import tours_with_results
from predictability.record.announcements import Announcement
from predictability.record.reports import Report
from predictability.sources import fixtures_feed
from predictability.sources.fixtures_feed import Throttled

# Counted over any such span, so that it does not matter when the feed's own day begins.
QUOTAS = {timedelta(minutes=1): 30, timedelta(days=1): 100}


def poll_feed(progress: Progress = silent) -> Report:
    """Fixtures that arrived before a failure are still published."""
    if not settings.LIVETENNISAPI_KEY:
        raise UserError("There is no fixtures feed, because LIVETENNISAPI_KEY is not set.")
    report = Report()
    found: list[Announcement] = []
    client = fixtures_feed.connect(settings.LIVETENNISAPI_KEY, settings.LIVETENNISAPI_URL)
    with exclusive("feed"), client:
        try:
            for tour in tours_with_results(None, None):
                if not has_ratings(tour):
                    report.problems.append(NO_RATINGS.format(tour.upper()))
                    continue
                progress(f"Fetching {tour.upper()} fixtures", 0)
                for fixture in fixtures_feed.upcoming(client, tour, _spend_request, report):
                    found.append(fixture)
        except UserError as error:
            report.problems.append(str(error))
            if isinstance(error, Throttled) and (last := FeedRequest.objects.last()):
                last.resume_at = error.resume_at
                last.save()
    publish(found, report, progress)
    return report


def _spend_request() -> datetime:
    now = timezone.now()
    FeedRequest.objects.filter(sent_at__lte=now - max(QUOTAS)).delete()
    resume_at = FeedRequest.objects.aggregate(at=Max("resume_at"))["at"] or now
    sent = list(FeedRequest.objects.order_by("sent_at").values_list("sent_at", flat=True))
    for span, most in QUOTAS.items():
        if len(sent) >= most:
            resume_at = max(resume_at, sent[-most] + span)
    if resume_at > now:
        raise Throttled(resume_at)
    FeedRequest.objects.create(sent_at=now)
    return now
