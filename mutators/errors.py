"""The errors that users can act on. Commands print these without a traceback."""


class RefusalkitError(Exception):
    """Base of every error that refusalkit raises on purpose."""


class UsageError(RefusalkitError, ValueError):
    """A call that cannot work: an unknown name, a bad option, conflicting settings."""


class InputError(RefusalkitError, ValueError):
    """Input that cannot be read. The message names the file, the line and the cause."""

    def __init__(self, cause: str, source: str = "", line: int | None = None) -> None:
        place = locate(source, line)
        super().__init__(f"{place}: {cause}" if place else cause)


class OutputError(RefusalkitError):
    """Output that cannot be written."""


class BackendError(RefusalkitError):
    """A model or translator that is missing or can serve no row at all. It stops the run."""


class RowError(RefusalkitError):
    """One row failed. The run reports it and goes on."""


class NotSentError(RowError):
    """A dry run counted the call and did not make it."""


def locate(source: str, line: int | None) -> str:
    """Name a place in the input. Rows that come from memory have a number and no source."""
    if line is None:
        return source
    return f"{source}, line {line}" if source else f"row {line}"


def missing_extra(feature: str) -> BackendError:
    return BackendError(
        f"{feature} needs the 'local' extra: in a clone of refusalkit, run pip install \".[local]\""
    )
