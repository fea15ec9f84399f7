"""State that outlives the call that changes it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from repojudge.analysis.browser import browser_scripts
from repojudge.analysis.imports.graph import import_graph
from repojudge.analysis.languages.profile import profile_of
from repojudge.analysis.matching.sites import between
from repojudge.analysis.places import Place
from repojudge.analysis.routes.model import RouteTable
from repojudge.analysis.routes.table import routes
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.syntax.facts import MODULE, FileFacts, Function, Parameter, Value
from repojudge.plural import count
from repojudge.rules.outcomes import nothing_found
from repojudge.rules.probe import Observation, ProbeContext, found, probe

MUTABLE_DEFAULT = re.compile(r"list|dict|set|bytearray|collections\.(defaultdict|OrderedDict|deque|Counter)")
READ_ONLY_TYPE = re.compile(r"(\w+\.)*(Sequence|Mapping|Iterable|Collection|Container|AbstractSet)")
# These frameworks pass every argument, and copy a default before they do.
COPIES_DEFAULTS = re.compile(r".+\.(get|post|put|patch|delete|api_route|websocket)|pydantic\.validate_call")

MUTATORS = frozenset(
    [
        "append",
        "appendleft",
        "extend",
        "insert",
        "update",
        "setdefault",
        "add",
        "addAll",
        "put",
        "putAll",
        "putIfAbsent",
        "merge",
        "compute",
        "computeIfAbsent",
        "push",
        "unshift",
        "splice",
        "set",
        "Store",
        "LoadOrStore",
    ]
)
COLLECTION = re.compile(r"(?i:list|dict|set|map|deque|queue|counter|cache|array|vector|table|builder|reference)(\b|\Z)")
ISOLATED = re.compile(r"(?i:local|ContextVar|LocalProxy|Stack)\Z|AsyncLocalStorage")
SET_UP = re.compile(
    r"(?i:_*(main|init|initiali[sz]e|set_?up|configure|bootstrap|register|reset|create_?app)(?-i:[_A-Z]\w*)?)"
    r"|on(Module|Application)(Init|Bootstrap|Destroy|Shutdown)|afterPropertiesSet|start|stop|shutdown|destroy"
)
GLOBAL_OBJECTS = ("GLOBALS", "globalThis", "global")
AT_ONCE = re.compile(r".*\.(forEach|map|Do)")
MAKES = re.compile(r"_*(?i:get|load|parse|build|connect|create|generate)")
FILLS_IF_EMPTY = re.compile(r"(?:\?\?|\|\|)=")
MEMO = re.compile(r"(?i)cache|memo")
LOCK = re.compile(r"(?i:(?<![a-z])r?lock|mutex)|Lock")
SINGLETON = re.compile(
    r"(Rest)?Controller|Service|Component|Repository|Singleton|ApplicationScoped|Injectable|\w*Servlet"
)
INJECTION = re.compile(r"Autowired|Inject|Value|PostConstruct|Resource")
CALLED_BY_SPRING = re.compile(
    r"set(Environment|ApplicationContext|BeanFactory|ApplicationEventPublisher|ServletContext)"
)
HANDLER = re.compile(
    r"(?i:req|request|res|response|ctx|event|job|message|msg|user\w*|session|tenant\w*)|.*(Request|Context|ResponseWriter)"
)
LISTENER = re.compile(r"(?i:use|task|on)|\w+Listener")


def is_mutable(parameter: Parameter) -> bool:
    value = parameter.default
    if value is None or value.variable or READ_ONLY_TYPE.fullmatch(parameter.type):
        return False
    literal = value.kind in ("list", "map") and value.text != "tuple"
    return literal or (value.kind == "call" and bool(MUTABLE_DEFAULT.fullmatch(value.text)))


@probe
def mutable_defaults(context: ProbeContext) -> Observation:
    files = [file for file in context.syntax.select("source") if profile_of(file.language).evaluates_defaults_once]
    functions = [(file.path, function) for file in files for function in file.functions]
    places = [
        Place(
            path,
            parameter.line,
            note=f"Every call of {function.label} shares one `{parameter.name}`.",
            subject=f"{function.label}({parameter.name})",
        )
        for path, function in functions
        for parameter in function.parameters
        if is_mutable(parameter) and not any(COPIES_DEFAULTS.fullmatch(call.callee) for call in function.decorators)
    ]
    if places:
        return found(f"Found {count(len(places), 'mutable default argument')}.", places)
    sound = f"No mutable default in {count(len(functions), 'Python function')}."
    return nothing_found(
        context.analysis,
        bool(functions),
        sound,
        "Only Python shares a default between calls, and there is no Python function.",
    )


class Change(NamedTuple):
    variable: str
    line: int
    function: int
    values: tuple[Value, ...]
    guarded: bool
    adds: bool = False
    """It counts or gathers, so the result depends on earlier calls."""
    is_keyed: bool = False


def is_collection(value: Value) -> bool:
    maker = value.text if value.kind == "call" else ""
    return value.kind in ("list", "map") or bool(COLLECTION.search(f"{value.type} {maker}"))


def first_name(dotted: str, length: int = 1) -> str:
    return ".".join(dotted.replace("[]", "").split(".")[:length])


def shared_names(file: FileFacts, own_imports: set[str]) -> set[str]:
    """The module's variables and classes, and what it imports from the project."""
    declared = [item for item in file.assignments if item.scope in ("module", "class") and item.target.isidentifier()]
    foreign = {alias for item in file.imports for alias in item.aliases} - own_imports
    isolated = {i.target for i in declared if ISOLATED.search(i.value.text if i.value.kind == "call" else i.type)}
    names = {item.target for item in declared} | {kind.name for kind in file.classes} | own_imports
    return (names | {"cls", "self", "static", "this"}) - foreign - isolated - {"_"}


def singleton_classes(file: FileFacts) -> set[str]:
    """Classes of which a framework makes one instance for all requests."""
    return {
        kind.name
        for kind in file.classes
        if any(SINGLETON.fullmatch(call.name) for call in kind.decorators)
        or any(base.endswith("Servlet") for base in kind.bases)
        if not any(call.name == "ConfigurationProperties" for call in kind.decorators)
        if not any(
            "Scope" in call.name or call.option("scope") for call in kind.decorators if call.name != "ApplicationScoped"
        )
    }


def changes(file: FileFacts, names: set[str], in_package: set[str]) -> Iterator[Change]:
    singletons = singleton_classes(file)
    per_object = {(item.owner, item.target) for item in file.assignments if item.target.startswith("self.")}

    def outlives(variable: str, scope: str, index: int) -> bool:
        if scope == "instance":
            function = file.functions[index]
            wiring = function.name in (function.owner, "constructor") or any(
                INJECTION.fullmatch(call.name) for call in function.decorators
            )
            wiring |= bool(CALLED_BY_SPRING.fullmatch(function.name))
            return not wiring and (function.owner in singletons or function.name == "ServeHTTP")
        root = first_name(variable)
        if scope == "unknown":
            return root in GLOBAL_OBJECTS or root in in_package
        return scope != "local" and root in names

    for item in file.assignments:
        declaration = "static" in item.modifiers
        if item.function != MODULE and not declaration and outlives(item.target, item.scope, item.function):
            variable, guarded = item.target.replace("[]", ""), "branch" in item.within
            is_keyed = item.target.endswith("[]") and not item.key
            yield Change(variable, item.line, item.function, (item.value,), guarded, item.augmented, is_keyed)
    for call in file.calls:
        held = call.receiver
        if held and call.name in MUTATORS and call.function != MODULE:
            variable = held.variable or held.text
            collection = is_collection(held) or variable.isupper()
            owner = file.functions[call.function].owner
            # Once an object assigns the name, its own collection hides the class's.
            is_hidden = file.language == "python" and held.scope == "class" and (owner, variable) in per_object
            if collection and not is_hidden and outlives(variable, held.scope, call.function):
                guarded, is_keyed = "branch" in call.within, len(call.arguments) > 1
                yield Change(variable, call.line, call.function, call.arguments, guarded, not is_keyed, is_keyed)


def handles_requests(function: Function) -> bool:
    takers = [function.passed_to.rpartition(".")[2], *(call.name for call in function.decorators)]
    words = [word for parameter in function.parameters for word in (parameter.name, parameter.type)]
    return any(map(LISTENER.fullmatch, takers)) or any(map(HANDLER.fullmatch, words))


def is_keyed_cache(function: Function, change: Change) -> bool:
    """A function of one argument that fills a cache has nothing but the key to make the value from."""
    arguments = [parameter for parameter in function.parameters if parameter.name not in ("self", "cls")]
    is_cache = MEMO.search(change.variable) or MAKES.match(function.name)
    return len(arguments) == 1 and change.is_keyed and not change.adds and bool(is_cache)


def is_set_once(function: Function, change: Change) -> bool:
    """A flag, an empty collection or a lazily made client holds nothing of any caller's."""
    is_blank = all(value.constant or value.text == "make" for value in change.values)
    is_lazy = (
        MAKES.match(function.name)
        and not change.adds
        and all(parameter.name in ("self", "cls") for parameter in function.parameters)
    )
    return (is_blank and not change.adds) or bool(is_lazy)


def takes_from_caller(file: FileFacts, change: Change) -> bool:
    inputs = {first_name(name) for value in change.values for name in value.names}
    parameters = {parameter.name for parameter in file.functions[change.function].parameters}
    return not inputs.isdisjoint(parameters - {"self", "cls"})


def is_locked_and_own(file: FileFacts, change: Change) -> bool:
    """A function that takes nothing and holds a lock, as a maker of IDs does, neither races nor is handed data."""
    function = file.functions[change.function]
    held = (block for block in between(file.blocks, function.line, change.line) if block.kind == "with")
    names = (f"{b.condition.variable} {b.condition.text}" for b in held if b.condition and change.line <= b.end_line)
    return not function.parameters and any(map(LOCK.search, names))


def lead_for(file: FileFacts, change: Change, table: RouteTable) -> Place | None:
    function = file.functions[change.function]
    per_request = bool(table.of(Definition(file, change.function))) or handles_requests(function)
    from_caller = takes_from_caller(file, change)
    made_once = change.guarded and not from_caller
    on_load = AT_ONCE.fullmatch(function.passed_to) and (
        function.parent == MODULE or function.passed_to.endswith(".Do")
    )
    if on_load or (not per_request and (SET_UP.fullmatch(function.name) or made_once)):
        return None
    if not per_request and (is_keyed_cache(function, change) or is_set_once(function, change)):
        return None
    if not per_request and is_locked_and_own(file, change):
        return None
    note = f"{function.label} changes `{change.variable}`, which all callers share."
    return Place(file.path, change.line, note=note, rank=2 * per_request + from_caller - change.guarded / 2)


@probe
def changed_globals(context: ProbeContext) -> Observation:
    own_imports: dict[str, set[str]] = {}
    for edge in import_graph(context.analysis).edges:
        own_imports.setdefault(edge.source, set()).update(edge.imported.aliases if edge.imported else ())
    files = [file for file in context.syntax.select("source") if file.path not in browser_scripts(context.analysis)]
    in_package: dict[str, set[str]] = defaultdict(set)
    for file in files:
        if profile_of(file.language).loads == "folders":
            in_package[posixpath.dirname(file.path)] |= shared_names(file, set())
    best: dict[tuple[str, str], Place] = {}
    for file in files:
        for change in changes(
            file,
            shared_names(file, own_imports.get(file.path, set())),
            in_package.get(posixpath.dirname(file.path), set()),
        ):
            key, place = (file.path, first_name(change.variable, 2)), lead_for(file, change, routes(context.analysis))
            is_lazy = FILLS_IF_EMPTY.search(context.snapshot.lines(file.path)[change.line - 1])
            if is_lazy and not takes_from_caller(file, change):
                continue
            if place and (key not in best or place.rank > best[key].rank):
                best[key] = place
    if best:
        return found("Functions change variables that every request or job shares.", best.values())
    total = sum(len(file.functions) for file in files)
    sound = f"None of {count(total, 'function')} changes a global, a static field or a singleton's field after set-up."
    return nothing_found(context.analysis, total > 0, sound, "The production code has no functions.")
