"""The site's settings, kept away from the user's data and from every outside service."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("TENNIS_", "LIVETENNISAPI_", "CELERY_")) and name != "TENNIS_LOAD_REQUESTS":
        del os.environ[name]
os.environ["no_proxy"] = "127.0.0.1,localhost"
os.environ["TENNIS_HOME"] = tempfile.mkdtemp(prefix="tennis-tests-")
os.environ["TENNIS_RESULTS_URL"] = "http://127.0.0.1:9"
os.environ["LIVETENNISAPI_URL"] = "http://127.0.0.1:9"
atexit.register(shutil.rmtree, os.environ["TENNIS_HOME"], ignore_errors=True)

from tennis_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# On disk, so that the live server's threads each get a connection of their own.
if "sqlite" in DATABASES["default"]["ENGINE"]:  # noqa: F405
    DATABASES["default"]["TEST"] = {"NAME": f"{os.environ['TENNIS_HOME']}/test.sqlite3"}  # noqa: F405
# The live server finds static files by their plain names, so tests need not collect them.
MIDDLEWARE.remove("tennis_site.middleware.StaticFilesMiddleware")  # noqa: F405
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}  # noqa: F405
