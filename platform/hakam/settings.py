"""Django's settings. The environment changes them; `docs/settings.md` lists the variables."""

from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.functional import SimpleLazyObject
from environ import Env

from hakam import environment as env
from hakam import home
from hakam_corpus import extensions

PACKAGE = Path(__file__).parent
HAKAM_HOME = home.folder()
HAKAM_URL = env.site("HAKAM_URL")
HAKAM_ADDRESS = home.address()  # for links in mail that no request asked for
REDIS_URL = env.url("REDIS_URL", ("redis", "rediss", "redis+socket"), "redis://host/0")

DEBUG = env.switch("HAKAM_DEBUG")
SECRET_KEY = env.secret("HAKAM_SECRET_KEY") or home.secret_key()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.text("HAKAM_ALLOWED_HOSTS").replace(",", " ").split()]
if HAKAM_URL:
    ALLOWED_HOSTS.append(urlsplit(HAKAM_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [HAKAM_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HAKAM_URL.startswith("https:")
if SECURE_SSL_REDIRECT:  # Hakam speaks no TLS itself, so there is a proxy
    if DEBUG:
        env.refuse("HAKAM_DEBUG", "be off on a public server, since its pages show settings and texts")
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^health/$", "^ready/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # No other site of the university can set a cookie with this prefix.
    SESSION_COOKIE_NAME = "__Host-sessionid"
# Browsers preload only whole domains, and whether to ask for that is for the domain's owner to say.
SILENCED_SYSTEM_CHECKS = ["security.W021"]

if _database := env.url("DATABASE_URL", ("postgres", "postgresql", "psql", "pgsql"), "postgres://user@host/name"):
    DATABASES = {"default": Env.db_url_config(_database)}
    if not DATABASES["default"]["NAME"]:
        env.refuse("DATABASE_URL", "end in the database's name, as in postgres://user@host/name")
    # Hakam reads through indexes, a batch at a time. Costs meant for spinning disks make each batch scan a table.
    tuned = {"options": "-c random_page_cost=1.1 -c jit=off", "prepare_threshold": 5, "connect_timeout": 10}
    DATABASES["default"]["OPTIONS"] = tuned | DATABASES["default"].get("OPTIONS", {})
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": home.database_file(),
            # Without all three, writers fail instead of waiting their turn.
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000",
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
            },
        }
    }
DATABASES["default"]["CONN_MAX_AGE"] = 600
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "hakam",
    "hakam_projects.accounts",
    "hakam_projects.jobs",
    "hakam_projects.audit",
    "hakam_projects.projects",
    "hakam_projects.guidelines",
    "hakam_projects.annotation",
    "hakam_projects.adjudication",
    "hakam_projects.quality",
    "hakam_projects.searching",
    "hakam_projects.exchange",
    "hakam_projects.mending",
    "hakam_projects.coaching",
    "hakam_projects.discussion",
    "hakam_projects.ranking",
    "hakam_projects.releases",
    "hakam_projects.workspace",
    "hakam_projects.administration",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "hakam.compression.Compress",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "hakam.middleware.Guard",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "hakam_projects.accounts.language.middleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "hakam_projects.audit.log.middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "hakam.urls"
WSGI_APPLICATION = "hakam.wsgi.application"
FORM_RENDERER = "hakam.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel has the templates inside the package, and a checkout has them at its top.
        "DIRS": [PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1] / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
            ],
            "libraries": {"choices": "hakam.forms"},
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "hakam_projects.projects.access.context",
                "hakam_projects.accounts.links.context",
                "hakam_projects.accounts.language.context",
            ],
        },
    }
]

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
HAKAM_OIDC, HAKAM_LDAP = env.oidc(), env.ldap()
HAKAM_OPEN_SIGN_IN = env.switch("HAKAM_OPEN_SIGN_IN")  # anyone with a university account, invited or not
HAKAM_INVITED = "hakam_projects.projects.members.invites"  # whether a path is an open invitation

_schemes = ("smtp", "smtps", "smtp+tls", "smtp+ssl", "consolemail", "filemail", "memorymail")
HAKAM_MAILS = bool(_mail := env.url("EMAIL_URL", _schemes, "smtp+tls://user:password@host:587"))
if HAKAM_MAILS:
    vars().update(Env.email_url_config(_mail))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.sender("HAKAM_MAIL_FROM", f"hakam@{urlsplit(HAKAM_URL).hostname or 'localhost'}")

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("uz", "Oʻzbekcha"), ("ru", "Русский"), ("ar", "العربية")]
LANGUAGE_COOKIE_NAME = "language"
FORMAT_MODULE_PATH = "hakam.locale"
# The REST framework is not an installed app, so Django would not find its messages.
LOCALE_PATHS = [Path(find_spec("rest_framework").origin).with_name("locale")]  # type: ignore[union-attr, arg-type]
HAKAM_CATALOGUE = "hakam.locale.catalogues.install"
HAKAM_ALWAYS_ENGLISH = {
    "/api/v1/schema/",
    "/health/",
    "/ready/",
    "/translations.js",
}  # the last is told its language
TIME_ZONE = env.time_zone("HAKAM_TIME_ZONE")

STATIC_URL = "/static/"
STATICFILES_DIRS = SimpleLazyObject(extensions.static_folders)
WHITENOISE_USE_FINDERS = True  # so that an installation needs no collectstatic
MEDIA_ROOT = HAKAM_HOME / "files"
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.filebased.FileBasedCache", "LOCATION": HAKAM_HOME / "cache"}
}

HAKAM_LARGEST_UPLOAD = 2 * 1024**3
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024**2  # any other request
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
HAKAM_RATE = env.number("HAKAM_RATE", 1000)  # requests a second, from one caller to one process

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "hakam_projects.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["hakam.api.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "hakam.api.refusal",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Hakam",
    "DESCRIPTION": "Send `Authorization: Token …`. Offsets count code points, and the end is exclusive.\n\n## Calls",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_SETTINGS": {"deepLinking": False},  # it puts links inside buttons, which screen readers stumble on
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enums", "hakam.schema.with_refusals"],
    "ENUM_NAME_OVERRIDES": {
        "RoleEnum": "hakam_projects.projects.models.ROLE_CHOICES",
        "ImportFormatEnum": "hakam_projects.exchange.forms.IMPORT_FORMATS",
        "ExportFormatEnum": "hakam_projects.exchange.forms.EXPORT_FORMATS",
        "AssignmentStateEnum": "hakam_projects.annotation.models.Assignment.State",
        "TrialKindEnum": "hakam_projects.releases.models.Trial.Kind",
        "LayerKindEnum": "hakam_projects.workspace.serializers.LAYER_KINDS",
        "KeyUseEnum": "hakam_projects.annotation.models.Key.Use",
        "TeachingUseEnum": "hakam_projects.coaching.serializers.TEACHING",
        "ReferralActionEnum": "hakam_projects.adjudication.models.Referral.Action",
        "ItemStateEnum": "hakam_projects.annotation.models.Item.State",
        "TransferStateEnum": "hakam_projects.exchange.models.Transfer.State",
    },
}

# A job's kind -> the function that takes its subject's id and a progress callback. Each is safe to run twice.
HAKAM_JOBS = {
    "refresh": "hakam_projects.quality.progress.refresh_job",
    "progress": "hakam_projects.quality.progress.progress_job",
    "agreement": "hakam_projects.quality.agreement.agreement_job",
    "selection": "hakam_projects.quality.agreement.selection_job",
    "analyses": "hakam_projects.adjudication.analyses.analyses_job",
    "indexing": "hakam_projects.searching.indexing.indexing_job",
    "own work": "hakam_projects.searching.indexing.own_work_job",
    "consistency": "hakam_projects.searching.consistency.consistency_job",
    "stalling": "hakam_projects.quality.alerts.stalling_job",
    "screening": "hakam_projects.coaching.screening.screening_job",
    "resending": "hakam_projects.coaching.resending.resending_job",
    "ranking": "hakam_projects.ranking.scores.ranking_job",
    "judgments": "hakam_projects.ranking.files.judgments_job",
    "corpus check": "hakam_projects.releases.checking.check_job",
    "release": "hakam_projects.releases.making.release_job",
    "trial": "hakam_projects.releases.trials.trial_job",
    "relabel": "hakam_projects.mending.labels.relabel_job",
    "layer change": "hakam_projects.workspace.revising.layer_job",
    "import": "hakam_projects.exchange.transfers.import_job",
    "export": "hakam_projects.exchange.transfers.export_job",
    "removal": "hakam_projects.workspace.removal.removal_job",
    "password link": "hakam_projects.accounts.mailing.link_job",
}
# Those that people wait for as they work. The others never take a worker's last process.
HAKAM_SHORT_JOBS = ["refresh", "progress", "agreement", "selection", "ranking", "own work", "stalling", "password link"]
# Those that nobody waits for, and that resume where they stopped. They give way to other long jobs.
HAKAM_PATIENT_JOBS = ["indexing", "removal"]
# Those that answer one person, and run in the language of the request. The others store English, or codes.
HAKAM_PERSONAL_JOBS = ["import", "judgments", "export", "relabel", "release", "trial", "corpus check", "ranking"]
HAKAM_PERSONAL_JOBS += ["layer change", "password link"]
HAKAM_JOB_LEASE = env.number("HAKAM_JOB_LEASE", 30, least=3)  # seconds until a killed worker's job starts again
CELERY_BROKER_URL = REDIS_URL or "memory://"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 2}  # no request waits for Redis
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULE = {"sweep": {"task": "hakam.sweep", "schedule": 5, "options": {"expires": 5}}}
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # keeps no file

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"class": "hakam.logs.Formatter", "format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # A refused request is ordinary, and its path may hold a secret link.
    "loggers": {
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "waitress.queue": {"level": "ERROR"},
    },
}

env.refuse_misspelt()
