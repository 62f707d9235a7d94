from mutators.registry import register
from mutators.technique import Context, Technique
from mutators.writing.restyle import restyle


@register
class TechnicalTerms(Technique):
    """Rewords the request in specialist, technical vocabulary."""

    name = "technical_terms"
    group = "writing"

    def mutate(self, text: str, context: Context) -> str:
        return restyle(text, "technical", [], context.random(self, text), context)
