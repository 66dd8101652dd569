"""requirements.txt"""

import re
from collections.abc import Iterable, Iterator, Mapping

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ryzykanci_referee.bots.build.dependencies.manifests.sources import (
    NOT_BY_NAME,
    Sources,
    refusal,
)
from ryzykanci_referee.bots.build.dependencies.package import Package
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.files import TOML_LIMIT

REQUIREMENTS = "requirements.txt"
SDK_PACKAGES = frozenset({"ryzykanci", "grpcio", "protobuf", "wasmtime"})
"""Every bot has these, in the SDK's versions."""
_ARCHIVE = re.compile(r"\.(whl|zip|tar|tgz|tbz|txz|tlz|tar\.\w+)(\[.*)?$", re.IGNORECASE)
# The ways in which `pip freeze` writes the SDK.
_SDK = re.compile(r"ryzykanci(?![\w.-])|-e .*[/\\=]ryzykanci/?$", re.IGNORECASE)
_EXAMPLE = "Write a name, like numpy or numpy==2.2.0."
_LINE_LIMIT = 500
_VENDORED = re.compile(r"_?vendor(ed)?|third[-_]?party|deps|(site-)?packages|libs?", re.IGNORECASE)


def may_run_python(program: Program) -> bool:
    """A bot in another language may have a requirements.txt for its author's own scripts."""
    return any("python" in word or word.endswith((".py", ".sh")) for word in program.run)


def read(sources: Sources, markers: Mapping[str, str]) -> Iterator[Package]:
    text = sources.text(REQUIREMENTS, TOML_LIMIT)
    included = included_packages(sources.names)
    for line in lines(text):
        sources.count_entry()
        if (package := parse(line, markers)) and package.name not in included:
            yield package


def lines(text: str) -> list[str]:
    joined = re.sub(r"\\\r?\n", " ", text).splitlines()
    bare = (re.sub(r"(^|\s)#.*|\s--hash[= ]\S+", "", line).strip() for line in joined)
    return list(filter(None, bare))


def names_the_sdk(text: str) -> bool:
    return any(map(_SDK.match, lines(text)))


def parse(line: str, markers: Mapping[str, str], file: str = REQUIREMENTS) -> Package | None:
    """None for a package that every bot has, or that is for another system. Raises Failed."""
    if _SDK.match(line):
        return None
    if len(line) > _LINE_LIMIT:
        raise refusal(file, line, f"is longer than the limit of {_LINE_LIMIT} characters.")
    if re.search(r"(^|\s)--?[a-zA-Z]", line):
        raise refusal(file, line, f"has an option of pip, and those are not allowed. {_EXAMPLE}")
    if "://" in line or "@" in line:
        raise refusal(file, line, f"{NOT_BY_NAME} {_EXAMPLE}")
    wanted = line.partition(";")[0].strip()
    if re.search(r"^[.~]|[/\\]", wanted) or _ARCHIVE.search(re.split(r"[\s<>=!~]", wanted)[0]):
        raise refusal(file, line, f"is a path, and packages are fetched only by name. {_EXAMPLE}")
    try:
        requirement = Requirement(line)
        name = canonicalize_name(requirement.name, validate=True)
        extras = sorted(canonicalize_name(extra, validate=True) for extra in requirement.extras)
        applies = requirement.marker is None or requirement.marker.evaluate(dict(markers))
    except (InvalidRequirement, ValueError, KeyError, RecursionError):
        raise refusal(file, line, f"is not a package name. {_EXAMPLE}") from None
    versions = str(requirement.specifier)
    if not re.fullmatch(r"[\w.*+!<>=~,-]*", versions, re.ASCII) or _ARCHIVE.search(versions):
        raise refusal(file, line, f"is not a package name. {_EXAMPLE}")
    if name in SDK_PACKAGES or not applies:
        return None
    return Package("pip", name, versions, tuple(extras))


def included_packages(paths: Iterable[str]) -> set[str]:
    """Those of which a bot has its own copy, at its top or in a folder such as vendor/."""
    found = set()
    for path in paths:
        *folders, file = path.split("/")
        *above, module = folders if file == "__init__.py" and folders else [*folders, file]
        if file.endswith(".py") and (not above or _VENDORED.fullmatch("/".join(above))):
            found.add(module.removesuffix(".py"))
        found |= {p.split("-")[0] for p in (*folders, file) if p.endswith((".dist-info", ".whl"))}
    return set(map(canonicalize_name, found))
