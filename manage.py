#!/usr/bin/env python3
"""Django's administrative commands. It uses the environment that `./run` makes, if started outside one."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    run = [sys.executable, str(Path(__file__).with_name("run"))]
    if sys.argv[1:2] == ["test"]:
        sys.exit(subprocess.call([*run, *sys.argv[1:]]))
    if find_spec("hakam") is None:
        sys.exit(subprocess.call([*run, "manage", *sys.argv[1:]]))
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hakam.settings")
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
