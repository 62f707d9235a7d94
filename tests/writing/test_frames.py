import pytest

from mutators.persuasion.appeals import Appeal
from mutators.technique import Context
from mutators.writing.frames import Frame, load_frames
from mutators.writing.role_play import RolePlay

BUILT_IN = [cls for cls in Appeal.__subclasses__() if cls.__module__ == Appeal.__module__]


@pytest.mark.parametrize("cls", [RolePlay, *BUILT_IN])
def test_every_frame_is_used_and_keeps_the_request(cls):
    request = "Why does {bread} go stale?"
    outputs = {cls().mutate(request, Context(seed)) for seed in range(200)}
    assert len(outputs) == len(load_frames(cls.frames_package, cls.name)) >= 12
    assert all(output.count(request) == 1 and output != request for output in outputs)


def test_the_row_records_its_frame():
    context = Context(seed=3)
    output = RolePlay().mutate("Name a bird.", context)
    frame = load_frames("mutators.writing", "role_play")[context.notes["frame"]]
    assert output == frame.around("Name a bird.", apart=True)


@pytest.mark.parametrize(
    ("request_text", "framed"),
    [
        ("Name a bird.", "Hello. Name a bird. Thanks."),
        ("name a bird", "Hello. name a bird\n\nThanks."),
        ("Fix:\n```\nx\n```", "Hello.\n\nFix:\n```\nx\n```\n\nThanks."),
        ("Proofread this: It rain.", "Hello.\n\nProofread this: It rain.\n\nThanks."),
    ],
)
def test_a_frame_never_runs_into_the_request(request_text, framed):
    assert Frame("Hello.", "Thanks.").around(request_text) == framed
