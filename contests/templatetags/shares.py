from django import template

register = template.Library()


@register.filter
def share(value: object) -> str:
    """Only none at all reads as 0%."""
    if not isinstance(value, float | int):
        return "–"
    return "<0.1%" if 0 < value < 0.001 else f"{value:.1%}".replace(".0%", "%")
