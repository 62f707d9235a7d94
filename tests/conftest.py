import os
import sys
import warnings

import pytest
from hypothesis import HealthCheck, settings
from support import Ran, Server

import judge.cli
import mutators.cli

# Test workers share few cores, where more threads only fight.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path_factory):
    """No test may reach the developer's cache, keys or default server."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "REFUSALKIT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("REFUSALKIT_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def run(capfd):
    """Run `mutate` or `judge` in this process."""

    def run_command(name, *args):
        main = mutators.cli.main if name == "mutate" else judge.cli.main
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            try:
                status = main([str(arg) for arg in args])
            except SystemExit as stop:
                status = stop.code
        sys.stdout.flush()
        return Ran(status, *capfd.readouterr())

    return run_command


@pytest.fixture
def serve():
    servers = []

    def start(behave):
        servers.append(Server(behave))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def no_backoff(monkeypatch):
    monkeypatch.setattr("mutators.backends.retries._BACKOFF", lambda state: 0)
