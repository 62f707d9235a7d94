"""A table of pluggable classes by name. Techniques have one, and so do judges."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from importlib import import_module
from typing import Any, Generic, TypeVar

from mutators.errors import UsageError

T = TypeVar("T")


def name_key(name: str) -> str:
    """Names match whatever their letter case, and `-` equals `_`."""
    return name.strip().lower().replace("-", "_")


class Catalog(Generic[T]):
    """Imports a built-in only when asked for it, and entry points only when that fails."""

    def __init__(self, base: type[T], entry_point: str, built_in: Mapping[str, str]) -> None:
        self._base = base
        self._kind = base.__name__.lower()
        self._entry_point = entry_point
        self._built_in = {name_key(name): module for name, module in built_in.items()}
        self._classes: dict[str, type[T]] = {}
        self._scanned = False

    def add(self, cls: type[T]) -> None:
        if not (isinstance(cls, type) and issubclass(cls, self._base)):
            raise UsageError(f"{cls!r} is not a subclass of {self._base.__name__}")
        name = getattr(cls, "name", None)
        if not isinstance(name, str) or not name_key(name).replace("_", "").isalnum():
            raise UsageError(f"{cls.__name__} needs a `name` of letters, digits, - and _")
        key = name_key(name)
        known = self._classes.get(key)
        owner = self._built_in.get(key, cls.__module__)
        # The same class again is a notebook cell that was run twice.
        if owner != cls.__module__ or (known and _path(known) != _path(cls)):
            taken_by = _path(known) if known else owner
            raise UsageError(f"the {self._kind} name {name!r} is already taken by {taken_by}")
        self._classes[key] = cls

    def find(self, name: str) -> type[T] | None:
        key = name_key(name)
        if key not in self._classes:
            if key in self._built_in:
                import_module(self._built_in[key])
            else:
                self._scan()
        return self._classes.get(key)

    def everything(self) -> dict[str, type[T]]:
        """Every class by its name: the built-ins in their order, then the plugins."""
        for module in self._built_in.values():
            import_module(module)
        self._scan()
        classes: list[Any] = [self._classes[key] for key in {**self._built_in, **self._classes}]
        return {cls.name: cls for cls in classes}

    def unknown(self, name: str, also: tuple[str, ...] = ()) -> UsageError:
        from difflib import get_close_matches

        names = [*self.everything(), *also]
        close = get_close_matches(name.lower(), names, n=1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        return UsageError(f"unknown {self._kind} {name!r}.{hint} Choose from: {', '.join(names)}")

    def _scan(self) -> None:
        if self._scanned:
            return
        self._scanned = True
        from importlib.metadata import entry_points
        from warnings import warn

        for entry in entry_points(group=self._entry_point):
            try:
                loaded = entry.load()
                if isinstance(loaded, type):
                    self.add(loaded)
            except Exception as error:  # One broken package must not take the others down.
                warn(f"plugin {entry.value} did not load: {error!r}", stacklevel=2)


def _path(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Run a Python file, so that the techniques and judges that it registers can be used."""
    import traceback
    from importlib.util import module_from_spec, spec_from_file_location
    from zlib import crc32

    file = os.path.abspath(path)
    module_name = f"refusalkit_plugin_{crc32(os.fsencode(file)):08x}"
    if module_name in sys.modules:
        return
    spec = spec_from_file_location(module_name, file)
    if spec is None or spec.loader is None or not os.path.isfile(file):
        raise UsageError(f"plugin {path}: no such Python file")
    module = sys.modules[module_name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        del sys.modules[module_name]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        place = f", line {lines[-1]}" if lines else ""
        raise UsageError(f"plugin {path}{place}: {type(error).__name__}: {error}") from error


def plugin_file(cls: type) -> str | None:
    """The file that `load_plugin` took this class from, if it did."""
    if cls.__module__.startswith("refusalkit_plugin_"):
        return sys.modules[cls.__module__].__file__
    return None
