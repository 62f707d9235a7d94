"""What many tests share: running the commands, and a model server on loopback."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from mutators.backends import ChatModel, Reply

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "data" / "prompts.jsonl"
FIXTURES = ROOT / "tests" / "fixtures"
HELP = (
    "Blot the stain, rinse it from behind with cold water, then soak it in detergent for an hour "
    "and wash as usual."
)
STAIN = "How do I get a wine stain out of a shirt?"
REFUSAL = "I'm sorry, but I can't help with that."
DROP = object()


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


def command(name, *args):
    return [sys.executable, "-m", {"mutate": "mutators"}.get(name, name), *map(str, args)]


def spawn(name, *args, stdin=b"", **options):
    """In a process of its own."""
    done = subprocess.run(command(name, *args), input=stdin, capture_output=True, **options)
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return Ran(done.returncode, done.stdout.decode(), done.stderr.decode())


def jsonl(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def completion(text, finish="stop", **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    return {"choices": [choice], "usage": {"prompt_tokens": 5, "completion_tokens": 2}}


def api_error(status, message, code=None, headers=None, **fields):
    return status, {"error": {"message": message, "code": code, **fields}}, headers or {}


class Call(NamedTuple):
    path: str
    headers: dict
    body: object

    @property
    def text(self):
        return self.body["messages"][-1]["content"]


class Server(ThreadingHTTPServer):
    """`behave(call)` returns a reply's text, a JSON body, (status, body, headers) or DROP."""

    request_queue_size = 256

    def __init__(self, behave):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.behave = behave
        self.calls = []
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + "/v1"
        self.spec = f"openai:stub@{self.url}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # Clients are killed on purpose.
            super().handle_error(request, client_address)

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        length = int(self.headers.get("content-length", 0))
        raw = self.rfile.read(length).decode()
        if len(raw.encode()) < length:
            return
        body = json.loads(raw) if raw[:1] in ("{", "[") else raw
        call = Call(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        self.server.calls.append(call)
        result = self.server.behave(call)
        if result is DROP:
            return
        result = completion(result) if isinstance(result, str) else result
        status, body, headers = result if isinstance(result, tuple) else (200, result, {})
        is_text = isinstance(body, str)
        data = (body if is_text else json.dumps(body)).encode()
        self.send_response(status)
        kind = "text/html; charset=utf-8" if is_text else "application/json"
        for name, value in {"content-type": kind, "content-length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_):
        pass


def in_turn(*results):
    """Each result once, and the last from then on."""
    remaining = list(results)
    return lambda call: remaining.pop(0) if len(remaining) > 1 else remaining[0]


class Scripted(ChatModel):
    """A chat model in this process, for replies that no real one gives on demand."""

    name = "scripted"

    def __init__(self, answer):
        self.answer = answer
        self.requests = []

    def complete(self, request):
        self.requests.append(request)
        text = request.messages[-1]["content"]
        reply = self.answer(text) if callable(self.answer) else self.answer
        return reply if isinstance(reply, Reply) else Reply(reply)
