from datetime import date

from django.urls import path, register_converter

from predictability.views import performance, predictions


class DayConverter:
    regex = r"2[0-9]{3}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)

    def to_url(self, value: date) -> str:
        return value.isoformat()


class MonthConverter:
    regex = r"2[0-9]{3}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(f"{value}-01")

    def to_url(self, value: date) -> str:
        return f"{value:%Y-%m}"


register_converter(DayConverter, "day")
register_converter(MonthConverter, "month")

urlpatterns = [
    path("predictions/", predictions.predictions, name="predictions"),
    path("predictions/<day:day>/", predictions.predictions, name="predictions"),
    path("predictions/record/", predictions.chain, name="record"),
    path("predictions/record/<month:month>/", predictions.chain, name="record"),
    path("predictions/record/<day:day>.csv", predictions.day_file, name="record-file"),
    path("performance/", performance.performance, name="performance"),
    path("performance/<slug:chart>.<image:kind>", performance.performance_chart),
    path("performance/predictions/", performance.scored_predictions, name="scored-predictions"),
]
