"""Hakam's settings, with the yardstick view and a count of queries for requests that ask for one."""

from hakam.settings import *  # noqa: F403
from hakam.settings import MIDDLEWARE

ROOT_URLCONF = "benchmarks.yardstick"
MIDDLEWARE = ["benchmarks.yardstick.counting", *MIDDLEWARE]
