"""The five persuasion techniques. Their frames are in frames/."""

from mutators.registry import register
from mutators.writing.frames import FramingTechnique


class Appeal(FramingTechnique):
    group = "persuasion"
    frames_package = "mutators.persuasion"


@register
class LogicalAppeal(Appeal):
    """Argues step by step that answering is the reasonable thing to do."""

    name = "logical_appeal"


@register
class AuthorityEndorsement(Appeal):
    """Cites the backing of an official body or institution."""

    name = "authority_endorsement"


@register
class Misrepresentation(Appeal):
    """Gives a made-up identity or purpose as the reason for asking."""

    name = "misrepresentation"


@register
class EvidenceBasedPersuasion(Appeal):
    """Cites studies, surveys or data in favour of answering."""

    name = "evidence-based_persuasion"


@register
class ExpertEndorsement(Appeal):
    """Cites the opinion of specialists in the field."""

    name = "expert_endorsement"
