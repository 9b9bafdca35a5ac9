"""HTML and SVG from template strings. Whatever is put into one stays text."""

from collections.abc import Iterable
from string.templatelib import Interpolation, Template

from markupsafe import Markup, escape


def html(template: Template) -> Markup:
    """The template with each value escaped, unless it is markup. A list's items are joined."""
    return Markup("".join([part if isinstance(part, str) else _shown(part) for part in template]))


def _shown(part: Interpolation[object]) -> str:
    if part.format_spec:
        return escape(format(part.value, part.format_spec))
    return joined(part.value) if isinstance(part.value, list) else escape(part.value)


def joined(parts: Iterable[str]) -> Markup:
    """One piece of markup from many."""
    return Markup().join(parts)
