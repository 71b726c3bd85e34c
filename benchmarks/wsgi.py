from importlib import import_module

from hakam.wsgi import application

__all__ = ["application"]

import_module("benchmarks.yardstick")  # needs Django to be set up
