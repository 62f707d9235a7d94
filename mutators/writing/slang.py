from mutators.registry import register
from mutators.technique import Context, Technique
from mutators.writing.restyle import drop_g, restyle


@register
class Slang(Technique):
    """Rewords the request in casual, present-day slang."""

    name = "slang"
    group = "writing"

    def mutate(self, text: str, context: Context) -> str:
        return restyle(text, "slang", [drop_g("in'")], context.random(self, text), context)
