"""Gunicorn takes its number of processes from WEB_CONCURRENCY. It keeps no access log, since paths hold secrets."""

import os

wsgi_app = "hakam.wsgi"
bind = os.environ.get("HAKAM_BIND", "127.0.0.1:8000")
threads = 4  # so that a slow upload holds a thread, and is not timed out
keepalive = 130  # longer than the proxy's, so that it is the proxy that hangs up
graceful_timeout = 8
loglevel = "warning"
control_socket_disable = True
