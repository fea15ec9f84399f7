"""Settings that are wired into the code."""

import re

from repojudge.analysis.imports.graph import import_graph
from repojudge.analysis.manifests.settings import certain_settings
from repojudge.analysis.matching.code import Code, production_code
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.matching.sites import Site, between
from repojudge.analysis.migrations import migrations
from repojudge.analysis.places import Place, grouped
from repojudge.analysis.syntax.facts import FileFacts, Text
from repojudge.analysis.tree import is_for_production
from repojudge.rules.outcomes import conclude, report, wired_in
from repojudge.rules.probe import Observation, ProbeContext, probe

_HOME = re.compile(
    r"(?:/Users/|[A-Z]:[\\/]{1,2}Users[\\/]{1,2})(?P<user>[\w.-]+)[\\/]|/home/(?P<login>[a-z][\w.-]*)/(?=Desktop|Documents|Downloads|projects?/|work|dev/|code/|src/|repos?/)"
)
_NOBODY = frozenset(
    [
        "shared",
        "public",
        "default",
        "user",
        "username",
        "you",
        "me",
        "name",
        "yourname",
        "example",
        "runner",
        "app",
        "node",
        "ubuntu",
    ]
)
_ADDRESS = re.compile(
    r"(?P<scheme>jdbc:\w+|[a-z][a-z0-9+]{1,24})://(?:[^/@\s]{0,200}@)?(?P<host>[\w.-]+)(?P<port>:\d+)?(?:[/?]\S*)?"
    r"|(?P<bare>(?:\d{1,3}\.){3}\d{1,3}(?::\d+)?|[a-z][\w.-]*\.(?:internal|corp|lan|svc)(?::\d+)?|localhost:\d+|[\w.-]+\.(?:rds|cache|elb)\.amazonaws\.com)"
)
_DRIVER_ADDRESS = re.compile(
    r"jdbc:(?:oracle:\w+:@|sqlserver://)\w|\S{0,200}@tcp\(\w|(?:(?:mysql|pgsql):)?host=\w[\w.-]*[ ;]"
)
_DATA_STORES = re.compile(r"jdbc|postgres|mysql|maria|mongo|redis|amqp|nats|kafka|mssql|ldap|smtp|s?ftp")
_PRIVATE = re.compile(
    r"localhost|^(?:10|127|192\.168|172)\.|\.(?:internal|local|corp|lan|svc)\b|\b(?:staging|stage|uat|qa)[.-]|\b(?:dev|prod)[.-]\w+\.\w+\."
)
_RESERVED = re.compile(
    r"(?:^|\.)example(?:\.|$)|^169\.254\.|\.(?:0|255)$|^(?:127\.0\.0\.1|localhost)$|\.(?:test|invalid)$"
)
_AWS_RESOURCE = re.compile(r"\b(?:rds|cache|elb|sqs|execute-api)\b.*\.amazonaws\.com$")
_DATA_FOLDER = re.compile(r"/(?:srv|mnt|data|opt(?!/homebrew|/local)|var/(?:www|lib|log|data))/\S+")
_LOOPBACK = re.compile(r"localhost|127\.0\.0\.1|0\.0\.0\.0")
_HOLDS_DEFAULTS = re.compile(r"(?:options|flags|defaults)\.\w+$", re.IGNORECASE)
_LINES_TO_A_SETTING = 2


@probe
def debug_on(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    fixed = [site for site in code.find("debug") if not is_settings_field(site.file, site.line)]
    fixed = [site for site in fixed if not is_overridden_elsewhere(code, site)]
    return conclude(
        code,
        [
            *wired_in(fixed, "Error pages show code and settings to anyone."),
            *certain_settings(context.analysis, "debug"),
        ],
        code.find("frameworks", "debug"),
        fault="Debug mode is wired on.",
        sound="No production code switches a web framework's debug mode on unconditionally.",
        absent="No production code uses a web framework that has a debug mode.",
    )


def is_overridden_elsewhere(code: Code, site: Site) -> bool:
    """Says whether a module of settings later takes in all of another, or a production module replaces this setting."""
    if site.call or site.function:
        return False
    if any(item.names == ("*",) and item.line > site.line for item in site.file.imports):
        return True
    edges = (edge for edge in import_graph(code.analysis).edges if edge.target == site.file.path)
    heirs = {edge.source for edge in edges if edge.imported and edge.imported.names == ("*",)}
    files = (file for file in code.files if file.path in heirs and is_for_production(file.path))
    return any(item.target == site.name and item.value.text != "true" for file in files for item in file.assignments)


@probe
def personal_paths(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    files = code.files
    places = [
        Place(file.path, text.line, note="This path exists on one person's machine.")
        for file in files
        for text in file.texts
        if (home := _HOME.match(text.text)) and (home["user"] or home["login"]).lower() not in _NOBODY
    ]
    return conclude(
        code,
        places,
        bool(files),
        fault="A path in someone's home folder is written in the code.",
        sound="No string in production code is a path in a personal home folder.",
        absent="There is no production code.",
    )


@probe
def wired_hosts(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    files = (f for f in code.files if is_for_production(f.path) and f.path not in migrations(context.analysis))
    wired = {
        Place(file.path, text.line, note="Nothing on this line lets a deployment change it.", rank=rank): text.text
        for file in files
        for text in file.texts
        if (rank := _rank(text.text)) and not _is_default(file, text)
    }
    places = grouped(wired, lambda place: _host_of(wired[place]))
    return conclude(
        code,
        places,
        bool(code.files),
        fault="Some addresses or paths are written in the code.",
        sound="Production code holds no private address, connection string or data folder, except as a default.",
        absent="There is no production code.",
    )


def _host_of(text: str) -> str:
    address = _ADDRESS.fullmatch(text)
    return (address["host"] or address["bare"]) if address else text


def _rank(text: str) -> int:
    """Returns zero for text that names nothing particular to a deployment, such as a public API."""
    if _DRIVER_ADDRESS.match(text):
        return 3
    address = _ADDRESS.fullmatch(text)
    if not address:
        return int(text.startswith("/") and bool(_DATA_FOLDER.fullmatch(text)))
    host = _host_of(text)
    if _DATA_STORES.match(address["scheme"] or ""):
        return 3
    if _RESERVED.search(host) and not address["port"]:
        return 0
    is_ip = bool(address["scheme"]) and host.replace(".", "").isdigit()
    has_own_port = address["port"] not in (None, ":80", ":443")
    return 2 if _PRIVATE.search(host) or has_own_port or is_ip or _AWS_RESOURCE.search(host) else 0


def is_settings_field(file: FileFacts, line: int) -> bool:
    """Says whether the line is in a class whose fields the framework fills from the environment."""
    classes = (item for item in file.classes if item.line <= line <= item.end_line)
    return any(
        listed(file.language, "settings_classes", name)
        for item in classes
        for name in (*item.bases, *(call.callee for call in item.decorators))
    )


def _is_default(file: FileFacts, text: Text) -> bool:
    """Whether the text is a fallback, which a setting or an argument can replace."""
    line = text.line
    if is_settings_field(file, line) or (_LOOPBACK.search(text.text) and _HOLDS_DEFAULTS.search(file.path)):
        return True
    calls = [call for call in between(file.calls, line - _LINES_TO_A_SETTING, line) if call.end_line >= line]
    fallbacks = (
        value for call in calls if listed(file.language, "lookups", call.callee) for value in call.arguments[1:]
    )
    if any(listed(file.language, "settings", call.callee) for call in calls) or any(
        value.text == text.text for value in fallbacks
    ):
        return True
    values = [
        item.value for item in between(file.assignments, line - _LINES_TO_A_SETTING, line) if item.end_line >= line
    ]
    values += [entry.value for entry in between(file.entries, line, line)]
    values += [value for call in calls for value in call.arguments]
    names = [item.target for item in between(file.assignments, line, line)]
    if any("default" in name.lower() for name in (*names, *(entry.key for entry in between(file.entries, line, line)))):
        return True
    if any(value.text in ("||", "??", "or", "either") and not value.constant for value in values):
        return True
    function = file.enclosing(line)
    return any(parameter.default and parameter.line == line for parameter in function.parameters) if function else False


@probe
def environment_reads(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    reads = code.reads("environment")
    places = [
        site.place("Read when this function runs.", 1) if site.function else site.place("Read as the module loads.")
        for site in reads
    ]
    return report(
        code,
        places,
        fault="These read the environment.",
        absent="No production code reads the environment.",
    )
