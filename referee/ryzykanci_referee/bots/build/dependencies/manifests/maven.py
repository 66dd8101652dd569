"""pom.xml"""

import re
from collections.abc import Iterator

from defusedxml.ElementTree import ParseError, fromstring

from ryzykanci_referee.bots.build.dependencies.manifests.sources import Sources
from ryzykanci_referee.bots.build.dependencies.package import Package

COORDINATES = re.compile(r"(\w[\w.-]{0,150}:\w[\w.-]{0,150}):(\w[\w.+-]{0,100})", re.ASCII)
_PLACES = ("{*}dependencies/{*}dependency", "{*}build/{*}plugins/{*}plugin")


def read(sources: Sources) -> Iterator[Package]:
    """Only those whose version is in the file. Maven alone can work out the rest."""
    try:
        project = fromstring(sources.text("pom.xml").strip())
    except (ParseError, ValueError):
        return
    if project.find("{*}repositories") is not None and any(
        name.endswith(".jar") for name in sources.names
    ):
        return  # It brings a repository of its own.
    properties = {
        "${" + entry.tag.rpartition("}")[2] + "}": (entry.text or "").strip()
        for entry in project.findall("{*}properties/*")
    }
    for entry in (entry for place in _PLACES for entry in project.findall(place)):
        sources.count_entry()
        group = entry.findtext("{*}groupId", "org.apache.maven.plugins")
        words = [group, entry.findtext("{*}artifactId", ""), entry.findtext("{*}version", "")]
        found = COORDINATES.fullmatch(":".join(properties.get(w.strip(), w.strip()) for w in words))
        if found and entry.findtext("{*}scope") != "system":
            yield Package("maven", found[1], found[2])
