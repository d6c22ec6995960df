"""Where editors draft, preview, publish and restore the site's words."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from predictability.admin.copy_forms import (
    CopyForm,
    PlayerPicker,
    SeasonNoteForm,
    author_of,
    differences,
)
from predictability.copy import rendering
from predictability.copy.markdown import Slot, parse
from predictability.copy.places import shown_at
from predictability.models.copy import MAX_LENGTH, Copy, Page, SeasonNote, Text
from predictability.queries.search import directory

VERSIONS_A_PAGE = 20


@require_POST
def live_preview(request: HttpRequest) -> JsonResponse:
    body = request.POST.get("body", "").replace("\r\n", "\n")
    if len(body) > MAX_LENGTH:
        found, html = [f"A text can be at most {MAX_LENGTH:,} characters long."], ""
    else:
        document = parse(body)
        found = rendering.problems(document)
        html = (
            rendering.render(document) if len(document.slots) <= rendering.MAX_PLACEHOLDERS else ""
        )
    return JsonResponse({"html": html, "problems": found})


def find_players(request: HttpRequest) -> JsonResponse:
    results = [
        {"id": p.id, "text": f"{p.name} ({p.tour.upper()}, {p.first_season}–{p.last_season})"}
        for p in directory().search(request.GET.get("term", ""))
    ]
    return JsonResponse({"results": results})


def _placeholder_list() -> list[tuple[Any, str]]:
    """Each placeholder, and for a figure what its example says today."""
    return [
        (each, "" if each.chart else rendering.fill(Slot(tuple(each.example.split()), alone=False)))
        for each in rendering.PLACEHOLDERS.values()
    ]


class CopyAdmin(admin.ModelAdmin[Any]):
    form = CopyForm
    change_form_template = "admin/copy/change_form.html"
    actions = None
    # What says where the words appear. It is not part of a draft.
    address_fields: tuple[str, ...] = ()

    class Media:
        css = {"all": ["editor.css"]}
        js = ["editor.js"]

    def get_fields(self, request: HttpRequest, obj: Copy | None = None) -> list[Any]:
        return [*self.address_fields, *self.model.DRAFTED, "based_on"]

    def get_readonly_fields(self, request: HttpRequest, obj: Copy | None = None) -> tuple[str, ...]:
        return self.address_fields if obj and obj.live else ()

    def has_delete_permission(self, request: HttpRequest, obj: Copy | None = None) -> bool:
        return super().has_delete_permission(request) and not (obj and obj.live)

    def view_on_site(self, obj: Any) -> str | None:
        """The preview: the real page, with drafts."""
        address = shown_at(obj.key) if isinstance(obj, Text) else obj.get_absolute_url()
        return urlsplit(address)._replace(query="preview").geturl() if address else None

    def editors_url(self, route: str, view: Callable[[HttpRequest], HttpResponse]) -> URLPattern:
        def guarded(request: HttpRequest) -> HttpResponse:
            if not self.has_change_permission(request):
                raise PermissionDenied
            return view(request)

        name = f"predictability_{self.opts.model_name}_{route}"
        return path(f"{route}/", self.admin_site.admin_view(guarded), name=name)

    def get_urls(self) -> list[URLPattern]:
        return [self.editors_url("preview", live_preview), *super().get_urls()]

    def _version_to_restore(self, request: HttpRequest, obj: Copy) -> Any:
        wanted = request.GET.get("restore", "")
        is_number = wanted.isdecimal() and len(wanted) < 10
        return obj.history.filter(history_id=wanted).first() if is_number else None

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        """To restore a version is to open it in the form, so that every check applies to it."""
        obj = super().get_object(request, object_id, from_field)
        if obj and request.method == "GET" and (version := self._version_to_restore(request, obj)):
            for name, value in version.instance.draft.items():
                setattr(obj, name, value)
        return obj

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        # Django would answer a save to something just deleted by throwing the words away.
        if (
            request.method == "POST"
            and object_id
            and not self.get_object(request, unquote(object_id))
        ):
            object_id = None
        return super().changeform_view(request, object_id, *args, **kwargs)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        obj = context["original"]
        context |= {
            "placeholders": _placeholder_list(),
            "preview_url": reverse(f"admin:predictability_{self.opts.model_name}_preview"),
            "status": obj and self.model.objects.get(pk=obj.pk).status,
            "restoring": obj and self._version_to_restore(request, obj),
            "can_unpublish": obj and obj.live and self.address_fields,
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Copy, form: Any, change: bool) -> None:
        version = self._version_to_restore(request, obj) if change else None
        origin = f", from the version of {version.history_date:%Y-%m-%d %H:%M}" if version else ""
        if "_publish" in request.POST:
            obj.publish(f"Published{origin}")
            messages.success(request, f"“{obj}” is published. Visitors see it now.")
        elif "_unpublish" in request.POST and self.address_fields:
            obj.unpublish()
            messages.success(request, f"“{obj}” is off the site. Its words are kept as a draft.")
        else:
            obj.save_draft(f"Saved a draft{origin}")
            messages.success(request, f"Your draft of “{obj}” is saved. Only editors can see it.")

    def response_change(self, request: HttpRequest, obj: Copy) -> HttpResponse:
        if "_preview" in request.POST:
            if preview := self.view_on_site(obj):
                return redirect(preview)
            messages.warning(request, "No page shows this text yet, so there is none to preview.")
        return redirect(f"admin:predictability_{self.opts.model_name}_change", obj.pk)

    def response_add(
        self, request: HttpRequest, obj: Copy, post_url_continue: Any = None
    ) -> HttpResponse:
        return self.response_change(request, obj)

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (obj := self.get_object(request, unquote(object_id))) is None:
            raise Http404
        versions = obj.history.select_related("history_user").order_by("-history_date", "-pk")
        page = Paginator(versions, VERSIONS_A_PAGE).get_page(request.GET.get("page"))
        before_page = next(iter(versions[page.end_index() :][:1]), None)
        rows = [
            (new, author_of(new), differences(self.model, self._tracked(old), self._tracked(new)))
            for new, old in pairwise([*page, before_page])
        ]
        context = {
            **self.admin_site.each_context(request),
            "title": f"History of “{obj}”",
            "opts": self.opts,
            "module_name": str(self.opts.verbose_name_plural).capitalize(),
            "object": obj,
            "rows": rows,
            "page": page,
        }
        return TemplateResponse(request, "admin/copy/history.html", context)

    def _tracked(self, version: Any) -> dict[str, Any]:
        names = (*self.address_fields, *self.model.DRAFTED) if version else ()
        return {name: getattr(version, name) for name in names}


@admin.register(Text)
class TextAdmin(CopyAdmin):
    list_display = ["name", "status", "changed_at"]
    search_fields = ["name", "body"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Page)
class PageAdmin(CopyAdmin):
    address_fields = ("slug",)
    list_display = ["title", "slug", "menu_label", "status", "changed_at"]
    search_fields = ["title", "body"]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["title"]}


@admin.register(SeasonNote)
class SeasonNoteAdmin(CopyAdmin):
    form = SeasonNoteForm
    address_fields = ("player", "season")
    list_display = ["__str__", "status", "changed_at"]
    list_select_related = ["player"]
    search_fields = ["player__name", "body"]

    def get_urls(self) -> list[URLPattern]:
        return [self.editors_url("players", find_players), *super().get_urls()]

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        picker = PlayerPicker(db_field, self.admin_site)
        return super().formfield_for_foreignkey(db_field, request, widget=picker, **kwargs)
