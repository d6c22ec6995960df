"""Every kind of run. Handlers are named, not imported, so that web processes stay light.

A handler is called as `handler(progress=..., **params)`, and with `files=[(name, bytes), ...]`
when the run has uploads. It may be called again after a crash, so it must be idempotent. It raises
UserError, or returns a report with `lines()` and, optionally:

- `refused`: messages, or just True; the run is shown as failed, with its lines;
- `changed_tours`: tours to recompute, besides those whose seasons were touched.

That recompute follows as a run of its own, unless the kind `recomputes` by itself.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    label: str
    handler: str
    recomputes: bool = False


KINDS = {
    "recompute": Kind("Recompute", "predictability.runs.handlers.recompute_tour", recomputes=True),
    "sync": Kind("Sync", "predictability.pipeline.sync.sync", recomputes=True),
    "import_results": Kind(
        "Import results", "predictability.pipeline.import_results.import_results"
    ),
    "apply_corrections": Kind(
        "Apply corrections", "predictability.pipeline.import_results.apply_corrections"
    ),
    "poll_feed": Kind("Fetch fixtures", "predictability.pipeline.poll_feed.poll_feed"),
    "import_fixtures": Kind("Publish fixtures", "predictability.pipeline.publish.import_fixtures"),
    "publish_waiting": Kind(
        "Publish waiting fixtures", "predictability.pipeline.publish.publish_waiting"
    ),
    "import_predictions": Kind(
        "Import predictions", "predictability.pipeline.import_predictions.import_predictions"
    ),
    "retract_import": Kind(
        "Retract an import", "predictability.pipeline.import_predictions.retract_import"
    ),
}
