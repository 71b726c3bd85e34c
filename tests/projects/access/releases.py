from tests.projects.access import LEADS, MEMBERS
from tests.projects.conftest import run_jobs

RULES = {
    **{name: {"get post": LEADS} for name in ["corpus-check", "api-corpus-check"]},
    **{name: {"get post": MEMBERS} for name in ["releases", "release"]},
    "api-aside": {"post": LEADS},
    "api-releases": {"get": MEMBERS, "post": LEADS},
    "api-release": {"get": MEMBERS, "patch": LEADS},
    "api-release-file": {"get": MEMBERS},
    "api-trial": {"post": MEMBERS},
}


def furnish(made):
    made.load([{"text": f"Gap {number}", "sentiment": "neutral"} for number in range(20)], "--gold")
    release = made.lead.call("post", "releases/", {"name": "v1", "formats": ["jsonl"], "sharing": "open"}, 202)
    run_jobs()
    return {"release_id": release["id"]}
