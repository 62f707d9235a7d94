"""Techniques that leave the request as it is and put sentences around it."""

from __future__ import annotations

from functools import cache
from typing import ClassVar, NamedTuple

from mutators.english.spans import BLOCK, shield
from mutators.english.vocabulary import read_toml
from mutators.technique import Context, Technique


class Frame(NamedTuple):
    before: str
    after: str

    def around(self, request: str, apart: bool = False) -> str:
        """Run on as one paragraph where that cannot blur where the request starts and ends."""
        apart = apart or "\n" in request or BLOCK in shield(request).text
        is_closed = request.rstrip("\"'”’)").endswith((".", "?", "!"))
        opening = self.before + ("\n\n" if apart else " ") if self.before else ""
        closing = ("\n\n" if apart or not is_closed else " ") + self.after if self.after else ""
        return opening + request + closing


@cache
def load_frames(package: str, name: str) -> tuple[Frame, ...]:
    """Each frame in the file is a text with `{request}` standing between whole sentences."""
    templates: list[str] = read_toml(package, f"frames/{name}.toml")["frames"]
    return tuple(
        Frame(*(side.strip() for side in template.split("{request}"))) for template in templates
    )


class FramingTechnique(Technique):
    """Picks one of the frames in its package's frames/NAME.toml, and records which."""

    frames_package: ClassVar[str]
    quotes_request: ClassVar[bool] = False
    """The request is another voice's line, and so gets a paragraph of its own."""

    def mutate(self, text: str, context: Context) -> str:
        if not text.strip():
            return text
        frames = load_frames(self.frames_package, self.name)
        number = context.random(self, text).randrange(len(frames))
        context.notes["frame"] = number
        return frames[number].around(text, self.quotes_request)
