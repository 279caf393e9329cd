"""Each thing has one name, the one that learners will meet elsewhere."""

import ast
import re

import pytest

from tests.server import ROOT

# What not to say, and what to say.
WORDS = {
    r"unseal|\bseal(s|ed)?\b|\bpeek": "reveal the test score; hidden",
    r"(weight|L[12]) penalt": "L1 or L2 regularisation",
    r"\b0 px": "off",
    r"\bstudio\b": "Augment",
    r"data sets? page|explain my curves": "Fix my model",
    r"(room|present|challenge|sweep|remedies|recipes) page": "the place and its tab",
    r"compare runs\*|which remedy\?|classic recipes": "Compare, or the Network picker",
}


def prose(path):
    """Of Python, the strings that have a space or a capital, which keys, flags and addresses do not."""
    text = path.read_text("utf-8")
    if path.suffix != ".py":
        return [" ".join(re.sub(r"`[^`]*`|\]\([^)]*\)", "", text).split())]
    strings = (node.value for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant))
    return [each for each in strings if isinstance(each, str) and re.search("[ A-Z]", each)]


@pytest.mark.parametrize("folder", ["pages", "components", "models", "overfitlab", "docs"])
def test_pages_commands_and_docs_use_the_standard_words(folder):
    paths = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".js", ".jinja", ".md")]
    found = [
        f"{path.relative_to(ROOT)}: {match[0]!r}; say {better}"
        for path in paths
        for text in prose(path)
        for pattern, better in WORDS.items()
        for match in re.finditer(pattern, text, re.IGNORECASE)
    ]
    assert paths and not found, "\n".join(found)
