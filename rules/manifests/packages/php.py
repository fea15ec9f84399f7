"""composer.json."""

from repojudge.rules.manifests.packages.formats import parse_json
from repojudge.rules.manifests.packages.model import Dependency, Manifest
from repojudge.rules.manifests.values import table, text, texts
from repojudge.rules.probe import ProbeContext

_INSTALLED = ("require", "require-dev")
_GROUPS = (*_INSTALLED, "suggest", "replace")


def read_composer_json(context: ProbeContext, path: str) -> Manifest:
    data = parse_json(context.snapshot.text(path))
    return Manifest(
        path,
        "php",
        name=text(data, "name"),
        version=text(data, "version"),
        licence=" OR ".join(texts(data, "license")),
        dependencies=tuple(
            Dependency(name, text(constraint), runtime=group == "require", suggested=group not in _INSTALLED)
            for group in _GROUPS
            for name, constraint in table(data, group).items()
        ),
        scripts={name: "\n".join(texts(commands)) for name, commands in table(data, "scripts").items()},
    )
