"""schemathesis makes requests from the API's own schema, valid and not. None may be answered with a 5xx."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub

# These take an address or a model's name, and would look up whatever was made up for them.
LEFT_OUT = {"PUT /api/v1/account", "POST /api/v1/account/sign-ins", "PATCH /api/v1/settings"}
# It would send the requests after it to the demo, with the user's real settings.
LEFT_OUT |= {"PUT /api/v1/demo"}
# It would show a notification on this desktop.
LEFT_OUT |= {"POST /api/v1/reminders/tests"}
EXAMPLES = 6
schemathesis.serializer.alias("application/zip", "application/octet-stream")
schemathesis.serializer.alias("audio/wav", "application/octet-stream")
schemathesis.serializer.alias("text/calendar", "text/plain")


def test_no_generated_request_is_a_server_error(lived_in, api_of):
    api = api_of(lived_in)
    operations = [each.ok() for each in schemathesis.openapi.from_dict(api.app.openapi()).get_all_operations()]
    assert {each.label for each in operations} > LEFT_OUT
    faults, sent = [], set()

    def send(operation, mode):
        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode) | st.none(), st.booleans())
        def one(case, names_a_real_thing):
            if case is None:
                return
            if names_a_real_thing:
                real = {name: "today" if name == "date" else "1" for name in case.path_parameters or {}}
                case.path_parameters = real
            request = case.as_transport_kwargs(base_url="http://127.0.0.1")
            content = request["data"] if isinstance(request.get("data"), str | bytes) else None
            headers = {"Content-Type": case.media_type} if case.media_type else {}
            parts = {"params": request["params"], "json": request.get("json"), "content": content, "headers": headers}
            answer = api.request(request["method"], request["url"], **parts)
            sent.add(operation.label)
            if answer.is_server_error:
                faults.append((operation.label, parts, answer.text))

        one()

    with MastodonStub() as server:
        server.answers |= {"/api/v2/filters": Answer(200, []), "/api/v1/markers": Answer(200, {})}
        lived_in.accounts.connect(server.url, TOKEN)
        # What deletes comes last, so the rest has something to work on.
        for operation in sorted(operations, key=lambda each: each.method == "delete"):
            for mode in () if operation.label in LEFT_OUT else GenerationMode:
                send(operation, mode)
    assert faults == []
    assert sent == {each.label for each in operations} - LEFT_OUT
