import socket
import threading

import pytest
from support import DROP, api_error, completion, in_turn

from mutators import BackendError, Backends, RowError, UsageError
from mutators.backends import Request
from mutators.backends.chat import user
from mutators.backends.reasoning import split_reasoning
from mutators.backends.retries import Retrier, retry_after

pytestmark = pytest.mark.usefixtures("no_backoff")
KEY = "sk-test-0123456789abcdef"


def complete(spec, text="hi", **settings):
    with Backends(**settings) as backends:
        return backends.chat(spec).complete(Request([user(text)]))


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (completion("a", reasoning="r"), ("a", "stop", "r", "")),
        (completion("a", reasoning_content="r"), ("a", "stop", "r", "")),
        (completion("<think>r</think>\n\na"), ("a", "stop", "r", "")),
        (completion(None, "length"), ("", "length", "", "")),
        (completion(None, refusal="no"), ("", "stop", "", "no")),
        (completion([{"type": "text", "text": "a"}]), ("a", "stop", "", "")),
        (completion("half", "content_filter"), ("half", "content_filter", "", "")),
        *(
            (api_error(400, "blocked", code), ("", "content_filter", "", ""))
            for code in (
                "content_filter",
                "invalid_prompt",
                "content_policy_violation",
                "bio_policy",
                "cyber_policy",
            )
        ),
    ],
)
def test_a_reply_keeps_its_parts_apart(serve, sent, expected):
    assert complete(serve(in_turn(sent)).spec)[:4] == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("r</think>a", ("a", "r")),
        ("<think>r", ("", "r")),
        (" <THINKING>r</THINKING><think>s</think> a", ("a", "r\ns")),
        ("Use <think>tags</think> like so", ("Use <think>tags</think> like so", "")),
    ],
)
def test_reasoning_with_either_tag_missing(content, expected):
    assert split_reasoning(content) == expected


@pytest.mark.parametrize(
    "fault",
    [
        api_error(429, "slow down"),
        api_error(500, "oops"),
        (502, "<html>Bad gateway</html>", {}),
        (200, "<html>Sign in</html>", {}),
        {"choices": None},
        {"choices": []},
        DROP,
    ],
)
def test_passing_faults_are_retried_by_one_layer_and_never_cached(serve, fault):
    server = serve(in_turn(*[fault] * 10, "fine"))
    with pytest.raises(RowError, match="after 8 attempts"):
        complete(server.spec)
    assert len(server.calls) == 8
    assert complete(server.spec).text == "fine"


def test_a_hang_times_out(serve):
    released = threading.Event()
    server = serve(lambda call: released.wait(30) and DROP)
    with pytest.raises(RowError, match=r"no reply within 0\.2 s"):
        complete(server.spec, timeout=0.2, attempts=2)
    released.set()


def test_retry_after_is_honoured(serve, monkeypatch):
    waits = []
    monkeypatch.setattr(Retrier, "_sleep", lambda self, seconds: waits.append(seconds))
    complete(serve(in_turn(api_error(429, "wait", headers={"Retry-After": 42}), "ok")).spec)
    assert waits == [42]
    assert retry_after({"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}) > 1e6
    assert retry_after({"retry-after": "soon"}) == 0


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (api_error(401, f"Incorrect API key provided: {KEY}"), "OPENAI_API_KEY was refused"),
        (api_error(404, "nope", "model_not_found"), "unknown model"),
        (api_error(400, "The model `stub` does not exist"), "unknown model"),
        (api_error(429, "pay up", "insufficient_quota"), "quota is spent"),
        (api_error(429, "later", headers={"Retry-After": 86400}), "wait of 86400 s"),
    ],
)
def test_hopeless_faults_stop_at_once(serve, monkeypatch, fault, message):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server = serve(in_turn(fault))
    with pytest.raises(BackendError, match=message) as error:
        complete("openai:stub", base_url=server.url)
    assert len(server.calls) == 1 and KEY not in str(error.value)


def test_a_dead_server_stops_the_run():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(BackendError, match="cannot reach"):
            complete(f"openai:stub@http://127.0.0.1:{unused.getsockname()[1]}/v1")


def test_a_server_that_fails_every_call_stops_the_run(serve):
    server = serve(in_turn(api_error(500, "oops")))

    def attempt(number):
        try:
            return model.complete(Request([user(str(number))]))
        except RowError:
            return None

    with Backends(attempts=1) as backends, pytest.raises(BackendError, match="in a row"):
        model = backends.chat(server.spec)
        list(backends.map(attempt, range(500)))
    assert len(server.calls) < 50


def test_reasoning_models_get_the_parameters_that_they_take(serve):
    def behave(call):
        for name in ("max_tokens", "temperature"):
            if name in call.body:
                return api_error(400, f"Unsupported parameter: '{name}'", param=name)
        return "ok"

    server = serve(behave)
    with Backends() as backends, pytest.warns(UserWarning, match="takes no temperature"):
        for text in "ab":
            backends.chat(server.spec).complete(Request([user(text)], max_tokens=9))
    assert len(server.calls) == 4
    assert server.calls[-1].body["max_completion_tokens"] == 9


def test_a_key_goes_only_to_its_own_server(serve, monkeypatch, tmp_path):
    default, other = (serve(lambda call: call.headers["authorization"]) for _ in range(2))
    monkeypatch.setenv("OPENAI_BASE_URL", default.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Api-Key: private\nauthorization: private")
    complete(other.spec)
    assert "private" not in str(other.calls) and KEY not in str(other.calls)
    monkeypatch.delenv("OPENAI_CUSTOM_HEADERS")
    monkeypatch.setenv(f"REFUSALKIT_KEY_127_0_0_1_{other.server_port}", "its-own")
    assert complete(other.spec, "again").text == "Bearer its-own"
    assert complete("openai:stub", cache=tmp_path).text == "Bearer [key]"
    assert default.calls[0].headers["authorization"] == f"Bearer {KEY}"
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    "spec",
    ["gpt-4o", "openai:", "openai:m@localhost:8000/v1", "openai:m@http://me:secret@localhost"],
)
def test_bad_specs(spec):
    with pytest.raises(UsageError) as error:
        Backends().chat(spec)
    assert "secret" not in str(error.value)
