from django.contrib import admin
from django.urls import URLPattern
from django.utils.html import format_html

from predictability.admin import operations
from predictability.admin.read_only import ReadOnlyAdmin
from predictability.models.runs import Run

SUMMARY = ("title", "status", "created_at", "finished_at", "attempts", "requested_by")


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    list_display = SUMMARY
    list_filter = ["status", "kind"]
    list_select_related = ["requested_by"]
    search_fields = ["title"]
    fields = [*SUMMARY, "error", "what_changed"]

    def get_urls(self) -> list[URLPattern]:
        return operations.urls() + super().get_urls()

    def what_changed(self, run: Run) -> str:
        return format_html('<pre class="report">{}</pre>', "\n".join(run.report))
