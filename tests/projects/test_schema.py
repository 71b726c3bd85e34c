"""Schemathesis makes requests from the API's own schema. HAKAM_TEST_EFFORT makes more, and invalid ones too."""

import os

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from hakam_projects.accounts import tokens
from tests.projects.furniture import furnished
from tests.projects.test_markup import ranked

EFFORT = int(os.environ.get("HAKAM_TEST_EFFORT", 1))
EXAMPLES = 3 * EFFORT
MODES = list(GenerationMode) if EFFORT > 1 else [GenerationMode.POSITIVE]  # making invalid requests is slow
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(params=["annotation", "best-worst"][:EFFORT])
def project(study, request):
    if request.param == "best-worst":
        made, annotator, values = ranked(study)
        held = annotator.call("get", "assignments/")[0]
        own = {"assignment_id": held["id"], "task_id": made.project.tasks.get().pk}
        own |= {"item_id": made.project.tasks.get().items.first().pk, "sentence_id": made.project.sentences.first().pk}
        return made, annotator, values | own | {"member_id": made.project.members.get(name="annotator").pk}
    made, annotator, values = furnished(study)
    annotator.call("post", "guidelines/acknowledge/", status=204)
    return made, annotator, values


@pytest.fixture
def application(project):
    """It must leave the test's transaction open, as under Django's own test client."""
    from hakam.wsgi import application

    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield application
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.long
def test_no_call_crashes_or_departs_from_the_schema(project, application):
    made, annotator, values = project
    callers = [{"Authorization": f"Token {tokens.issue(each.user)}"} for each in (made.lead, annotator)]
    schema, faults, succeeded = schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", application), {}, set()

    def attempt(case):
        # Made-up ids would end nearly every request at the door.
        case.path_parameters = {name: values.get(name, own) for name, own in (case.path_parameters or {}).items()}
        for headers in callers:
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            if response.status_code != 403:
                break
        succeeded.update([case.operation.label] * (response.status_code < 300))
        try:
            case.validate_response(response, checks=CHECKS)
        except FailureGroup as group:
            for each in group.exceptions:
                fault = f"{case.operation.label}: {each.title}: {each.message.partition(chr(10))[0][-150:]}"
                faults.setdefault(fault, f"query {case.query!r:.300}, body {case.body!r:.300}")

    operations = [each.ok() for each in schema.get_all_operations()]
    for operation in operations:
        for mode in MODES if operation.body or operation.query else [GenerationMode.POSITIVE]:
            examples = settings(
                max_examples=EXAMPLES if operation.body or operation.query else 1, phases=[Phase.generate]
            )
            try:
                examples(given(operation.as_strategy(mode))(attempt))()
            except Unsatisfiable:
                assert mode is GenerationMode.NEGATIVE
    print(f"{len(succeeded)} of {len(operations)} operations also gave a 2xx")
    assert not faults, "\n".join(f"{fault}\n    {example}" for fault, example in faults.items())
    assert len(succeeded) > len(operations) / 3
