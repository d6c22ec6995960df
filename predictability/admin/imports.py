"""Import reports, the stored files, and the corrections in force."""

from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from predictability.admin.decisions import queue_corrections
from predictability.admin.read_only import ReadOnlyAdmin
from predictability.models.imports import Correction, ImportReport, ResultsFile
from predictability.models.sync import SyncedFile


@admin.register(ImportReport)
class ImportReportAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "summary", "refused"]
    search_fields = ["text"]
    readonly_fields = ["details"]
    fields = ["created_at", "summary", "details"]

    def details(self, report: ImportReport) -> str:
        lines = (line.replace("  ", "\N{EM SPACE}" * 2) for line in report.text.splitlines())
        return format_html_join("", "<div>{}</div>", ((line,) for line in lines))


class InputAdmin(ReadOnlyAdmin):
    """Something that matches are derived from. Deleting it takes its effect away."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return admin.ModelAdmin.has_delete_permission(self, request, obj)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.model.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        tours = list(queryset.values_list("tour", flat=True))
        with transaction.atomic():
            queryset.delete()
            queue_corrections(request, tours)


@admin.register(ResultsFile)
class ResultsFileAdmin(InputAdmin):
    list_display = ["name", "tour", "provider", "row_count", "imported_at"]
    list_filter = ["tour", "provider"]
    search_fields = ["name"]
    ordering = ["-imported_at"]
    fields = ["name", "tour", "provider", "role", "seasons", "row_count", "imported_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ResultsFile]:
        return super().get_queryset(request).defer("rows")

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[ResultsFile]) -> None:
        """Sync forgets the files too, or it would take them for imported and not fetch them."""
        # By slot, because an uploaded revision may have changed the name.
        for slot in queryset.values_list("slot", flat=True):
            SyncedFile.objects.filter(url__endswith=f"/{slot}.csv").delete()
        super().delete_queryset(request, queryset)


@admin.register(Correction)
class CorrectionAdmin(InputAdmin):
    list_display = ["description", "summary", "applied", "note", "decided_by", "decided_at"]
    list_filter = ["tour", "subject", "applied"]
    list_select_related = ["decided_by"]
    search_fields = ["description", "note"]
    ordering = ["-decided_at"]
    readonly_fields = ["summary"]
    fields = ["description", "tour", "summary", "applied", "note", "decided_by", "decided_at"]
