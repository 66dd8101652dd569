"""docs/lines.md as a page, for entrants who have the site and not the repository."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from markupsafe import Markup

# In the wheel, it is inside this package. In a checkout, docs/ is at the top.
GUIDE = next(path for p in Path(__file__).parents if (path := p / "docs/lines.md").is_file())
_OTHER_FILE = re.compile(r"\[([^\]]+)\]\((?![#/])[^)]+\)")


@cache
def lines_guide() -> Markup:
    """A link to a file that the site does not have becomes plain text."""
    text = _OTHER_FILE.sub(r"\1", GUIDE.read_text("utf-8").replace("](rules.md)", "](/rules)"))
    markdown = MarkdownIt("js-default")
    tokens = markdown.parse(text)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrs["id"] = "-".join(re.findall(r"\w+", tokens[index + 1].content.lower()))
    html = markdown.renderer.render(tokens, markdown.options, {})
    return Markup(html.replace("<pre>", '<pre tabindex="0">'))  # So that keys can scroll it.
