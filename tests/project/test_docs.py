"""The manual's offline examples run, and its generated pages are current."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "data").symlink_to(ROOT / "data")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("name", ["techniques.md", "commands.md"])
def test_generated_pages_are_current(name):
    generate = runpy.run_path(str(ROOT / "docs" / "generate.py"))["PAGES"][name]
    assert (ROOT / "docs" / name).read_text(encoding="utf-8") == generate(), "run `make docs`"


def test_the_readmes_offline_examples(shell, tmp_path):
    lines = [
        line for block in blocks(PAGES[0], "sh") for line in block.replace("\\\n", "").splitlines()
    ]
    offline = [
        line for line in lines if line.startswith(("mutate", "judge")) and "openai:" not in line
    ]
    assert len(offline) >= 3
    shell("bash", "-ec", "\n".join(offline))


def test_make_demo(shell, tmp_path):
    flags = ["--assume-old", ".venv/.installed", f"BIN={Path(sys.executable).parent}"]
    assert "not_understood" in shell("make", "-f", ROOT / "Makefile", *flags, "demo")
    assert (tmp_path / "out" / "report.html").exists()


@pytest.mark.parametrize("name", ["python.md", "plugins.md"])
def test_python_examples(shell, name):
    assert shell(sys.executable, "-c", "\n".join(blocks(ROOT / "docs" / name, "python")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.models
@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda p: p.stem)
def test_notebooks_run(path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": path.parent}}).execute()
    assert notebook.cells[-1].outputs
