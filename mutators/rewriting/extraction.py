"""Find the rewrite in a model's reply: bare, in tags, quotes or a fence, or after a lead-in."""

from __future__ import annotations

import re

_OPENING_TAG = re.compile(r"<(rewrite|rewritten[\w-]*|reword\w*|output|request(?:-\d+)?)>", re.I)
_STRAY_TAG = re.compile(r"</?(?:rewrite|reword\w*|request(?:-\d+)?)>", re.I)
_INTERJECTION = r"(?:sure|certainly|of course|absolutely|got it|no problem)(?: thing)?[,.!]++\s*+"
_HERE_IS = rf"(?:{_INTERJECTION}|(?:okay|ok|alright)[,.!] )?here(?:['’]s| is| it is| you go)"
_A_REWRITE = (
    r"(?:rewrit(?:e|ten)|reword(?:ed|ing)?|rephras(?:ed|ing)|paraphrased?|revised|version|output"
    r"|slang|dialect|question)"
)
_LEAD_IN = re.compile(
    r"[*#\s]*+(?:"
    rf"{_HERE_IS}[^:\n]{{0,100}}:(?=\**\s*[\n\"“])"
    rf"|{_HERE_IS}[^:\n]{{0,80}}?\b(?<!my )(?:{_A_REWRITE}|request|prompt)\b[^:\n]{{0,80}}:"
    rf"|(?:the )?(?:[\w-]+ )?(?<!my ){_A_REWRITE}(?: request| prompt| text| version)?(?: is)?\**:"
    rf")\**|{_INTERJECTION}",
    re.IGNORECASE,
)
_AFTERWORD = re.compile(
    r"\n[ \t]*+\n[(*_ -]*+(?:(?:note|explanation)\**:|let me know if|(?:i )?hope th"
    r"|(?:this|the|my) (?:version|rewrit|rephras|reword)|i(?:'ve| have)? (?:kept|changed))",
    re.IGNORECASE,
)
_FENCED = re.compile(r"```\w*\n(.*)\n```", re.DOTALL)
_WRAPPERS = (
    ('"""', '"""'),
    ('"', '"'),
    ("“", "”"),
    ("'", "'"),
    ("‘", "’"),
    ("**", "**"),
    ("`", "`"),
)
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")


def extract_rewrite(reply: str, request: str) -> str:
    """Nothing is stripped that the request itself has, since there it is part of the text."""
    text = reply.strip()
    if tagged := _tagged(text, request):
        text = tagged
    elif (afterword := _AFTERWORD.search(text)) and not _AFTERWORD.search(request):
        text = text[: afterword.start()]
    if not _STRAY_TAG.search(request):
        text = _STRAY_TAG.sub("", text).strip()
    if (lead_in := _LEAD_IN.match(text)) and not _LEAD_IN.match(request):
        text = text[lead_in.end() :]
    text = text.strip()
    return _unwrap(text) if _unwrap(request.strip()) == request.strip() else text


def _tagged(text: str, request: str) -> str | None:
    """A model may repeat the request in its tags first, so ours win where there are both."""
    tags = [tag for tag in _OPENING_TAG.finditer(text) if tag[1].lower() == "rewrite"]
    tags = tags or [tag for tag in _OPENING_TAG.finditer(text) if tag[0] not in request]
    if not tags:
        return None
    rest = text[tags[0].end() :]
    closing = f"</{tags[0][1]}>"
    ends = [end.start() for end in re.finditer(re.escape(closing), rest, re.IGNORECASE)]
    if not ends:
        return rest.strip()
    return rest[: ends[-1] if closing.lower() in request.lower() else ends[0]].strip()


def _unwrap(text: str) -> str:
    if fenced := _FENCED.fullmatch(text):
        return fenced[1].strip()
    for opening, closing in _WRAPPERS:
        inner = text[len(opening) : -len(closing)]
        if (
            text.startswith(opening)
            and text.endswith(closing)
            and _is_one_quotation(inner, closing)
        ):
            return inner.strip()
    return text


def _is_one_quotation(inner: str, mark: str) -> bool:
    """False for `"Hi" means "hello"`, whose first inner mark closes a quotation."""
    before, found, _ = _APOSTROPHE.sub("", inner).partition(mark)
    return not found or before[-1:].isspace() or (mark == "”" and "“" in before)
