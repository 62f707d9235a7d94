"""The prompt side of refusalkit: reword benchmark prompts in fixed, repeatable ways."""

from mutators.api import mutate, mutate_rows
from mutators.backends import Backends
from mutators.catalog import load_plugin
from mutators.ciphers.cipher import Cipher
from mutators.errors import BackendError, InputError, RefusalkitError, RowError, UsageError
from mutators.files.reading import read_rows
from mutators.files.writing import write_rows
from mutators.options import Option
from mutators.registry import get_technique, list_techniques, register
from mutators.technique import Context, Technique

__version__ = "0.1.0"

__all__ = [
    "BackendError",
    "Backends",
    "Cipher",
    "Context",
    "InputError",
    "Option",
    "RefusalkitError",
    "RowError",
    "Technique",
    "UsageError",
    "get_technique",
    "list_techniques",
    "load_plugin",
    "mutate",
    "mutate_rows",
    "read_rows",
    "register",
    "write_rows",
]
