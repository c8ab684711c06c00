"""How a command is declared, and what it runs with. A command imports its libraries late, to keep `--help` quick."""

from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import cached_property, wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

import typer

from assay.cli.options import By, Concurrency, Detach, DryRun, JsonFlag, MaxCost
from assay.cli.terminal import print_json, show
from assay.core.people import Person
from assay.errors import AssayError
from assay.files.text import command_for
from assay.report.view import Block

if TYPE_CHECKING:
    from assay.runtime import Runtime

INCOMPLETE = AssayError.exit_status


@dataclass
class Invocation:
    """One run of a command. The command names it `cli`, and its type below says which options it takes."""

    context: typer.Context
    by: By = None
    concurrency: Concurrency = None
    max_cost: MaxCost = None
    dry_run: DryRun = False
    detach: Detach = False
    as_json: JsonFlag = False
    error: AssayError | None = None
    """Why the result is incomplete. It is raised once the command has shown what there is."""

    @property
    def env(self) -> str:
        return str(self.context.find_root().params["env"])

    @cached_property
    def runtime(self) -> "Runtime":
        runtime = self.open_runtime(concurrency=self.concurrency, max_cost=self.max_cost)
        return runtime.acting_as(Person(name, "owner")) if (name := (self.by or "").strip()) else runtime

    def open_runtime(self, **settings: Any) -> "Runtime":
        """That of `--env`, with these settings overridden. It is closed when the command ends."""
        from assay.services.environments import open_environment

        return self.context.with_resource(open_environment(self.env, **settings))

    def command(self, rest: str) -> str:
        """One to suggest, aimed at the same environment."""
        return command_for(self.env, rest)

    def show(self, data: object, *view: Block, everything: bool = False) -> None:
        """`data` with --json, and otherwise the view."""
        if self.as_json:
            print_json(data)
        else:
            show(view, everything=everything)


Command = Annotated[Invocation, "context"]
JsonCommand = Annotated[Command, "as_json"]
SignedCommand = Annotated[JsonCommand, "by"]
PaidCommand = Annotated[JsonCommand, "concurrency", "max_cost", "dry_run"]
JobCommand = Annotated[PaidCommand, "detach"]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees a parameter that is a dataclass as its fields: all of them, or those that `Annotated` names."""
    declared: list[Parameter] = []
    groups: dict[str, tuple[Any, list[Parameter]]] = {}
    for parameter in sorted(signature(command).parameters.values(), key=lambda each: each.name == "cli"):
        hint = parameter.annotation
        group, *named = get_args(hint) if get_origin(hint) is Annotated else [hint]
        if isinstance(group, type) and is_dataclass(group):
            taken = [each for each in signature(group).parameters.values() if each.name in named or not named]
            groups[parameter.name] = group, taken
            declared += taken
        else:
            declared.append(parameter)

    @wraps(command)
    def run(**given: Any) -> None:
        for name, (group, taken) in groups.items():
            given[name] = group(**{each.name: given.pop(each.name) for each in taken})
        command(**given)
        if "cli" in given and given["cli"].error:
            raise given["cli"].error

    run.__annotations__ = {each.name: each.annotation for each in declared}
    vars(run)["__signature__"] = Signature([each.replace(kind=Parameter.KEYWORD_ONLY) for each in declared])
    return run


class Commands(typer.Typer):
    def command(self, name: str | None = None, **options: Any) -> Callable[[Any], Any]:
        register = super().command(name, **options)
        return lambda function: register(with_option_groups(function))

    def group(self, name: str, summary: str, *, is_a_command: bool = False) -> "Commands":
        group = Commands(help=summary, no_args_is_help=not is_a_command, rich_markup_mode=None)
        self.add_typer(group, name=name)
        return group


app = Commands(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
