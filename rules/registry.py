"""Finds a built-in probe by name, and checks a probe's settings before anything runs."""

import functools
import importlib
import inspect
import pkgutil
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, get_type_hints

from pydantic import ConfigDict, JsonValue, TypeAdapter, ValidationError

from repojudge.errors import UsageError
from repojudge.rules import builtin
from repojudge.rules.mistakes import suggestion
from repojudge.rules.model import FieldSpec, ProbeSpec, Rule
from repojudge.rules.spec import Mistake

if TYPE_CHECKING:
    from repojudge.rules.probe import Probe

_RULE_KEYS = ("pattern", "kind", "regex", "nthChild", "range")
_RELATIONS = ("inside", "has", "precedes", "follows")
_INNER_RULES = (*_RELATIONS, "all", "any", "not")


def find_probe(name: str) -> "Probe[...]":
    from repojudge.rules.probe import PROBES  # it brings the parsers, which listing a pack does not need

    if name not in PROBES and re.fullmatch(r"\w+(\.\w+)+", name):
        module = f"{builtin.__name__}.{name.rpartition('.')[0]}"
        try:
            importlib.import_module(module)
        except ModuleNotFoundError as error:
            if not f"{module}.".startswith(f"{error.name}."):
                raise
    if name not in PROBES:
        for found in pkgutil.walk_packages(builtin.__path__, f"{builtin.__name__}."):
            importlib.import_module(found.name)
        raise Mistake(f"there is no built-in probe `{name}`. {suggestion(name, PROBES)}", "builtin")
    return PROBES[name]


def options_of(name: str) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(find_probe(name)).parameters
    return {key: parameter for key, parameter in parameters.items() if parameter.kind is parameter.KEYWORD_ONLY}


def typed_options(
    name: str, options: Mapping[str, JsonValue], fields: Mapping[str, FieldSpec] | None = None
) -> dict[str, Any]:
    """The options as the probe's signature wants them. Given the rule's `fields`, names of fields are checked too."""
    known = options_of(name)
    typed = {}
    for key, value in options.items():
        if key not in known:
            raise Mistake(f"`{name}` has no option `{key}`. {suggestion(key, known)}", "options", key)
        try:
            typed[key] = _adapter(name, key).validate_python(value, context=fields)
        except ValidationError as error:
            problem = error.errors()[0]["msg"].removeprefix("Value error, ").replace("valid tuple", "list: [a, b]")
            raise Mistake(
                f"bad value for `{key}`: {problem}{'' if problem[-1] == '?' else '.'}", "options", key
            ) from None
    for key, parameter in known.items():
        if key not in typed and parameter.default is parameter.empty:
            raise Mistake(f"`{name}` needs the option `{key}`.", "builtin")
    return typed


@functools.cache
def _adapter(name: str, option: str) -> TypeAdapter[Any]:
    hint = get_type_hints(find_probe(name), include_extras=True)[option]
    return TypeAdapter(hint, config=ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False))


def probe_mistakes(rule: Rule) -> Iterator[Mistake]:
    """What would stop the rule's probes from running, each with its path in the rule's file."""
    for keys, spec in rule.probe_specs:
        try:
            if spec.builtin:
                typed_options(spec.builtin, spec.options, rule.fields)
                if spec.reads_fields and keys[-1] != "probe":
                    raise Mistake(f"`{spec.builtin}` runs after the model. Put it under a check's `probe`.")
            else:
                _check_search(spec)
        except Mistake as mistake:
            yield Mistake(str(mistake), *keys, *mistake.keys)


def _check_search(spec: ProbeSpec) -> None:
    from repojudge.analysis.syntax import LANGUAGES
    from repojudge.rules.companions import check_placeholders
    from repojudge.rules.regexes import compiled
    from repojudge.rules.search import check_globs, tree_patterns

    check_globs(spec.files, "files")
    check_globs(spec.companion, "companion")
    check_placeholders(spec.companion, "companion")
    check_placeholders(spec.containing, "containing")
    for expression in spec.regex:
        compiled(expression)
    for language in spec.language:
        if language not in LANGUAGES:
            hint = suggestion(language, LANGUAGES)
            raise Mistake(f"`{language}` cannot be parsed; `files` and `regex` work on any. {hint}", "language")
    for index, rule in enumerate(spec.rule):
        _check_rule_keys(rule, "rule", *([index] if len(spec.rule) > 1 else []))
    for index, pattern in enumerate(tree_patterns(spec)):
        _check_pattern(pattern, spec.language, str(spec.query), index)
    for key in ("imports", "calls", "sarif"):
        _check_names(getattr(spec, key), key)
    for key, names in spec.flow.model_dump(by_alias=True).items() if spec.flow else ():
        _check_names(names, "flow", key)


def _check_names(names: Sequence[str], *keys: str) -> None:
    if names and all(name.startswith("!") for name in names):
        raise Mistake("`!` only leaves something out. Name what to look for as well.", *keys)
    for index, name in enumerate(names if keys != ("sarif",) else ()):
        if not re.fullmatch(r"!?(?!\.\.?/)(?=.*[\w*$])(?:[\w$@*~#./\\:>-]|\(\)){1,200}", name):
            advice = (
                "Write it from its module or from the project's root, as in `app.store.save`, and list several in [ ]."
            )
            raise Mistake(f"`{name}` is not a name. {advice}", *keys, index)


def _check_pattern(pattern: str, languages: Sequence[str], *keys: str | int) -> None:
    """It need only be valid in one of the languages."""
    from repojudge.analysis.syntax import check_pattern

    objections = []
    for language in languages:
        try:
            return check_pattern(language, pattern)
        except UsageError as error:
            objections.append(str(error))
    raise Mistake(objections[0], *keys)


def _check_rule_keys(rule: JsonValue, *keys: str | int) -> None:
    """Refuses a misspelt key, which ast-grep may pass over in silence."""
    if not isinstance(rule, dict):
        raise Mistake("an ast-grep rule is a mapping, such as `{kind: call}`.", *keys)
    known = (*_RULE_KEYS, *_INNER_RULES, *(("stopBy", "field") if keys[-1] in _RELATIONS else ()))
    for key, value in rule.items():
        if key not in known:
            raise Mistake(f"an ast-grep rule has no key `{key}` here. {suggestion(key, known)}", *keys, key)
        if key in ("all", "any") and isinstance(value, list):
            for index, inner in enumerate(value):
                _check_rule_keys(inner, *keys, key, index)
        elif key in _INNER_RULES:
            _check_rule_keys(value, *keys, key)
