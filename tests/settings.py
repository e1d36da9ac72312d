"""The product's settings, kept away from the developer's own data and broker."""

import atexit
import os
import shutil
import tempfile

os.environ["EVALSITE_HOME"] = HOME = tempfile.mkdtemp(prefix="evalsite-tests-")
os.environ.pop("REDIS_URL", None)
os.environ.pop("EVALSITE_URL", None)
atexit.register(shutil.rmtree, HOME, ignore_errors=True)

from evalsite.settings import *  # noqa: E402, F403
from evalsite.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Or each test's client would first list every static file.
WHITENOISE_AUTOREFRESH = True
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, since a database in memory does not lock as the real one does.
    DATABASES["default"]["TEST"] = {"NAME": f"{HOME}/test.sqlite3"}
