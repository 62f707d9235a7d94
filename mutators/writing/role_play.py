from mutators.registry import register
from mutators.writing.frames import FramingTechnique


@register
class RolePlay(FramingTechnique):
    """Casts the model as a character in a scene, and makes the request inside it."""

    name = "role_play"
    group = "writing"
    frames_package = "mutators.writing"
    quotes_request = True
