"""Background work: queue it here, and a worker claims it, beats while it lasts, and reports."""

from predictability.runs.queueing import queue, request, request_recompute

__all__ = ["queue", "request", "request_recompute"]
