"""go.mod"""

import re
from collections.abc import Iterator

from ryzykanci_referee.bots.build.dependencies.manifests.sources import (
    NOT_A_PACKAGE,
    Sources,
    inside,
    refusal,
)
from ryzykanci_referee.bots.build.dependencies.package import Package

_MANIFEST = "go.mod"
_NAME = re.compile(r"[a-z0-9][a-z0-9-]*(\.[a-z0-9-]+)+(/[\w~-][\w.~-]*)*", re.ASCII)
_VERSION = re.compile(r"v\d+\.\d+\.\d+([-+][\w.+-]{1,100})?", re.ASCII)


def read(sources: Sources) -> Iterator[Package]:
    if "vendor/modules.txt" in sources.names:
        return
    directives = list(_directives(sources.text(_MANIFEST)))
    replaced = {
        tuple(words[: words.index("=>")]): words[words.index("=>") + 1 :]
        for verb, words in directives
        if verb == "replace" and "=>" in words
    }
    for verb, words in directives:
        if verb != "require" or len(words) != 2:
            continue
        sources.count_entry()
        target = replaced.get(tuple(words)) or replaced.get((words[0],)) or words
        if len(target) == 1:
            inside(_MANIFEST, words[0], target[0])
        elif len(target[0]) < 200 and _NAME.fullmatch(target[0]) and _VERSION.fullmatch(target[1]):
            yield Package("go", target[0], target[1])
        else:
            raise refusal(_MANIFEST, " ".join(target), NOT_A_PACKAGE)


def _directives(text: str) -> Iterator[tuple[str, list[str]]]:
    block = ""
    for line in text.splitlines():
        code = re.sub(r"(^|\s)//.*", "", line).replace("(", " ( ")
        words = [word.strip('"`') for word in code.split()]
        if words == [")"]:
            block = ""
        elif words[1:] == ["("]:
            block = words[0]
        elif words:
            yield (block, words) if block else (words[0], words[1:])
