from django.apps import AppConfig


class PredictabilityConfig(AppConfig):
    name = "predictability"
    verbose_name = "Tennis"
