import atexit
import os
import shutil
import tempfile

from tests.support.services import INSTALLATION_VARIABLES

for name in INSTALLATION_VARIABLES:
    os.environ.pop(name, None)
os.environ["HAKAM_HOME"] = tempfile.mkdtemp(prefix="hakam-tests-")
os.environ["DATABASE_URL"] = os.environ.get("HAKAM_TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = os.environ.get("HAKAM_TEST_REDIS_URL", "")
atexit.register(shutil.rmtree, os.environ["HAKAM_HOME"], ignore_errors=True)

from hakam.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # so that each test client does not index the static files
