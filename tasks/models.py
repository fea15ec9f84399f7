"""The models that an evaluation will call, checked before it starts."""

from typing import get_args

from repojudge.agent.llm.factory import ModelFactory
from repojudge.errors import UsageError
from repojudge.results import Severity
from repojudge.rules.model import Pack, Pass
from repojudge.settings import RunOptions, Settings
from repojudge.tasks.budgets import budgets_of, refusal


def main_model(options: RunOptions, pass_: Pass) -> str | None:
    """With none, only code checks run."""
    return pass_.model or options.model


def models_of(options: RunOptions, pack: Pack) -> list[str]:
    passes = [pass_ for pass_ in map(pack.pass_of, pack.rules) if main_model(options, pass_)]
    names = [
        name
        for pass_ in passes
        for name in (main_model(options, pass_), pass_.extraction_model or options.extraction_model)
    ]
    if passes:
        names += [options.fallback_model, options.second_opinion_model]
    return list(dict.fromkeys(filter(None, names)))


def check_models(settings: Settings, options: RunOptions, tenant: str, pack: Pack) -> None:
    models = models_of(options, pack)
    if not models and (options.extraction_model or options.fallback_model):
        raise UsageError("An extraction or fallback model needs a main model. Add --model.")
    if models:
        from repojudge.agent.prompts.compiler import load_templates

        load_templates(options.prompt_version)
    known = {*(rule.id for rule in pack.rules), *pack.left_out, *get_args(Severity)}
    if unknown := next((name for name in options.second_opinion if name not in known), None):
        raise UsageError(f"--second-opinion takes rule IDs and severities, and `{unknown}` is neither.")
    factory, budgets = ModelFactory(settings, options), budgets_of(settings, options, tenant, "")
    for model in models:
        factory.check(model)
        if reason := refusal(settings, tenant, model, factory.price(model), budgets):
            raise UsageError(reason)
