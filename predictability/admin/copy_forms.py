"""The editor's form: it refuses what cannot be shown, and never overwrites work unseen."""

from typing import Any

from django import forms
from django.contrib.admin.widgets import AutocompleteSelect
from django.urls import reverse

from predictability.copy.changes import marked_changes
from predictability.copy.markdown import parse
from predictability.copy.rendering import problems
from predictability.models.copy import Copy
from predictability.queries.boards import seasons_of


def author_of(version: Any) -> str:
    return str(version.history_user or "the site")


def differences(
    model: type[Copy], old: dict[str, Any], new: dict[str, Any]
) -> list[tuple[str, str]]:
    """The label and the marked changes of each field that differs."""
    marked = {name: marked_changes(str(old.get(name, "")), str(new[name])) for name in new}
    labels = {field.name: str(field.verbose_name) for field in model._meta.fields}
    return [(labels[name].capitalize(), changes) for name, changes in marked.items() if changes]


class CopyForm(forms.ModelForm[Any]):
    based_on = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["based_on"] = self.instance.revision
        self.overwritten: list[tuple[str, str]] = []

    def clean_body(self) -> str:
        body: str = self.cleaned_data["body"].replace("\r\n", "\n")
        if found := problems(parse(body)):
            raise forms.ValidationError([forms.ValidationError(problem) for problem in found])
        return body

    def clean(self) -> None:
        super().clean()
        stored = self.instance
        if not stored._state.adding:
            # The admin's transaction holds this lock until the save.
            stored.refresh_from_db(from_queryset=type(stored).objects.select_for_update())
        if (self.cleaned_data.get("based_on") or 0) == stored.revision:
            return
        mine = {name: self.cleaned_data.get(name, self[name].data or "") for name in stored.DRAFTED}
        if stored._state.adding:
            warning = "This was deleted while you were editing it. Save again to make it anew."
        elif mine == stored.draft:
            return
        else:
            latest = stored.history.latest()
            self.overwritten = differences(type(stored), stored.draft, mine)
            warning = (
                f"While you were editing, {author_of(latest)} saved this at "
                f"{latest.history_date:%H:%M} UTC. Your words are still below, not yet saved. "
                "Work in any of theirs that should stay, then save again."
            )
        # Now that they have been told, their next save stands.
        self.data = {**dict(self.data.items()), "based_on": stored.revision}
        raise forms.ValidationError(warning)


class SeasonNoteForm(CopyForm):
    def clean(self) -> None:
        player, season = self.cleaned_data.get("player"), self.cleaned_data.get("season")
        moved = self.instance._state.adding or {"player", "season"} & set(self.changed_data)
        if player and season is not None and moved:
            played = {
                verdict.board.season
                for each in (player, player.current)
                for verdict in seasons_of(player.tour, each.pk)
            }
            if season not in played:
                known = ", ".join(map(str, sorted(played))) or "none"
                self.add_error("season", f"{player} has no page for {season}. Seasons: {known}.")
        super().clean()


class PlayerPicker(AutocompleteSelect):
    """Searches as the public site does, so that editors need no access to the players' admin."""

    def get_url(self) -> str:
        return reverse("admin:predictability_seasonnote_players")
