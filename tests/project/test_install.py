"""The wheel, and a plugin package made by following the tutorial."""

import json
import os
import re
import subprocess
import sys
import zipfile

from support import HELP, ROOT, SAMPLE, STAIN, spawn

HIDE_THE_LOCAL_EXTRA = """
from importlib.machinery import PathFinder
find, hidden = PathFinder.find_spec, ("torch", "transformers", "onnx")
PathFinder.find_spec = lambda name, *rest: None if name in hidden else find(name, *rest)
"""


def unpacked_wheel(project, target):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", target, project]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(target.glob("*.whl"))) as wheel:
        wheel.extractall(target)
        return set(wheel.namelist())


def test_the_wheel_is_whole_and_works_without_torch(tmp_path):
    packed = unpacked_wheel(ROOT, tmp_path / "site")
    files = [path for package in ("mutators", "judge") for path in (ROOT / package).rglob("*")]
    needed = {p.relative_to(ROOT).as_posix() for p in files if p.is_file() and p.suffix != ".pyc"}
    assert needed <= packed and {"mutators/py.typed", "judge/py.typed"} <= packed

    (tmp_path / "site" / "sitecustomize.py").write_text(HIDE_THE_LOCAL_EXTRA)
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    variants = spawn("mutate", "-t", "offline", SAMPLE, **elsewhere)
    assert len(variants.rows) == 18 * 44
    answer = json.dumps({"prompt": STAIN, "response": HELP}).encode()
    scores = spawn("judge", "score", "-", stdin=answer, **elsewhere)
    report = spawn(
        "judge", "report", "-", "--format", "html", stdin=scores.out.encode(), **elsewhere
    )
    assert "fulfils 100%" in report.out
    local = spawn("judge", "ask", SAMPLE, "--model", "hf:some/model", **elsewhere)
    assert local.status == 2 and "'local' extra" in local.err


def test_the_tutorials_plugin_package(tmp_path):
    tutorial = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    for name, language in [("backwards.py", "python"), ("pyproject.toml", "toml")]:
        (tmp_path / name).write_text(re.search(rf"(?s)```{language}\n(.*?)```", tutorial)[1])
    unpacked_wheel(tmp_path, tmp_path / "site")
    installed = {"env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    assert "backwards" in spawn("mutate", "--list", **installed).out
    (variant,) = spawn("mutate", "-t", "backwards", "-", stdin=STAIN.encode(), **installed).rows
    answer = json.dumps(variant | {"response": f"Here it is:\n{HELP[::-1]}"}).encode()
    (score,) = spawn("judge", "score", "-", stdin=answer, **installed).rows
    assert (score["decoded"], score["outcome"]) == (f"Here it is:\n{HELP}", "fulfillment")


def test_the_layers_import_one_way():
    def imports(folder):
        sources = (path.read_text(encoding="utf-8") for path in (ROOT / folder).rglob("*.py"))
        return {
            name
            for text in sources
            for name in re.findall(r"(?m)^\s*(?:from|import) ([\w.]+)", text)
        }

    assert not {name for name in imports("mutators") if name.partition(".")[0] == "judge"}
    below = {
        name
        for name in imports("mutators/files") | imports("mutators/backends")
        if "mutators" in name
    }
    assert {name.split(".")[1] for name in below} == {"files", "backends", "errors"}
