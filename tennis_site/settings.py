"""Settings, driven by the environment. docs/commands.md lists the variables."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from tennis_site import environment as env

django_stubs_ext.monkeypatch()
# Frames here are small, so a pool of threads costs polars more than it gains.
os.environ.setdefault("POLARS_MAX_THREADS", "1")

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
BASE_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

# The demo has a folder, database and broker of its own, whatever else is set.
DEMO = env.flag("TENNIS_DEMO")
_home = Path(env.text("TENNIS_HOME", platformdirs.user_data_dir("tennis-site"))).expanduser()
TENNIS_HOME = env.folder(_home.resolve())
if DEMO:
    TENNIS_HOME = env.folder(TENNIS_HOME / "demo")

TENNIS_RESULTS_URL = env.url("TENNIS_RESULTS_URL", "https://stats.tennismylife.org")
LIVETENNISAPI_KEY = "" if DEMO else env.text("LIVETENNISAPI_KEY")
LIVETENNISAPI_URL = env.url("LIVETENNISAPI_URL")
SYNC_EVERY = timedelta(hours=env.number("TENNIS_SYNC_HOURS", 6, most=10**6))
STALE_AFTER = timedelta(days=env.number("TENNIS_STALE_DAYS", 45, most=10**6))
RUN_LEASE_SECONDS = env.number("TENNIS_RUN_LEASE_SECONDS", 30, least=3)
MAX_UPLOAD_BYTES = 256 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 500

_database_url = "" if DEMO else env.url("DATABASE_URL", "", ("postgres", "postgresql", "sqlite"))
DATABASES = {"default": env.database(_database_url, TENNIS_HOME / "site.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_one_machine = DATABASES["default"]["ENGINE"] == env.SQLITE

CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    # Heartbeats. SQLite has one writer at a time, so there they would wait behind the work itself.
    "pulse": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": str(TENNIS_HOME / "pulse"),
    }
    if _one_machine
    else {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "pulse"},
}

EMBEDDED_BROKER_FILE = TENNIS_HOME / "broker.sqlite3"
EMBEDDED_BROKER_URL = f"sqla+sqlite:///{EMBEDDED_BROKER_FILE}"
BROKER_URL = (
    EMBEDDED_BROKER_URL
    if DEMO
    else env.url("CELERY_BROKER_URL", EMBEDDED_BROKER_URL, ("redis", "rediss", "sqla+sqlite"))
)

DEBUG = False
PUBLIC_URL = env.url("TENNIS_PUBLIC_URL")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    if not (_one_machine or env.text("SECRET_KEY")):
        raise ImproperlyConfigured(
            "Set SECRET_KEY to the same long random text on every machine of a public site."
        )
SECRET_KEY = env.text("SECRET_KEY") or env.stored_secret(TENNIS_HOME / "secret_key")

# The site speaks no TLS itself, so an https address means that a proxy stands in front.
BEHIND_HTTPS_PROXY = PUBLIC_URL.startswith("https://")
PROXY_COUNT = env.number("TENNIS_PROXY_COUNT", int(BEHIND_HTTPS_PROXY), least=0)
if BEHIND_HTTPS_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 30 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Browsers share cookies between ports, and the demo may run beside the real site.
SESSION_COOKIE_NAME = "demo_session" if DEMO else "sessionid"

LOGIN_URL = "admin:login"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_SENSITIVE_PARAMETERS: list[str] = []
AXES_CLIENT_IP_CALLABLE = "tennis_site.middleware.client_address"

INSTALLED_APPS = [
    "predictability",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "simple_history",
]
MIDDLEWARE = [
    "predictability.api.gate.GateMiddleware",
    "predictability.caching.PageCacheMiddleware",
    "predictability.views.health.HealthMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "tennis_site.middleware.StaticFilesMiddleware",
    "tennis_site.middleware.UploadLimitMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "simple_history.middleware.HistoryRequestMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "tennis_site.urls"
WSGI_APPLICATION = "tennis_site.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
STATIC_ROOT = TENNIS_HOME / "static"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

API_RATE = env.number("TENNIS_API_RATE", 600, least=0)
REST_FRAMEWORK = {
    "DEFAULT_RENDERER_CLASSES": ["predictability.api.encoding.Renderer"],
    "DEFAULT_PARSER_CLASSES": ["predictability.api.encoding.Parser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "predictability.api.encoding.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "predictability.api.errors.error_response",
    "NON_FIELD_ERRORS_KEY": "body",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Upsets Expected",
    "VERSION": "1",
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
}

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_I18N = False
USE_TZ = True

_log_level = env.choice("TENNIS_LOG_LEVEL", "info", ("debug", "info", "warning", "error")).upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "predictability": {"level": _log_level},
        "django": {"handlers": [], "level": "WARNING"},
        # A missing page is the visitor's business; a 500 is the operator's.
        "django.request": {"level": "ERROR"},
    },
}
