import os

from office.settings.dev import *

INSTALLED_APPS += ["shop"]
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_ENABLE_WHATS_NEW_BANNER = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
if os.environ.get("AUTOSAVES") == "false":
    WAGTAIL_AUTOSAVE_INTERVAL = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
