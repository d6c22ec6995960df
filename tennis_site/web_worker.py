"""How each of granian's processes loads the site."""

import atexit
import gc
import os
from importlib import import_module
from threading import Thread

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from tennis_site.wsgi import application


def load() -> WSGIHandler:
    # Django would leave this to the first visitor.
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    Thread(target=import_module("predictability.warming").keep_warm, daemon=True).start()
    # granian's threads can abort with a panic if the interpreter is torn down around them.
    atexit.register(os._exit, 0)
    return application
