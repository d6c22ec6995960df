from django.urls import path

from predictability.views import model, reading

urlpatterns = [
    path("how-to-read/", reading.how_to_read, name="how-to-read"),
    path("model/", model.model_page, name="model"),
    path("model/<slug:chart>.<image:kind>", model.model_chart),
    # Under a prefix of their own, editors' pages can neither hide another URL nor be hidden.
    path("pages/<slug:slug>/", reading.page, name="page"),
]
