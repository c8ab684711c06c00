"""A config's tests, as cases."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel, Field, model_validator

from assay.errors import InputError
from assay.evaluation.case_files import case_records
from assay.evaluation.cases import Case, Check
from assay.evaluation.checks.base import CannotCheck, ConfigOutput, as_printed, compact_json
from assay.evaluation.checks.cells import expectation
from assay.evaluation.checks.files import prepare
from assay.evaluation.checks.kinds import JUDGED
from assay.evaluation.promptfoo.nunjucks import Variables, render, resolved, with_env
from assay.evaluation.promptfoo.prompts import find_files
from assay.evaluation.promptfoo.simulated_user import as_transcript, conversation_fields, user_config
from assay.evaluation.results import Output
from assay.evaluation.targets import Unsupported
from assay.files.documents import map_texts, read_text, validate
from assay.files.references import FILE, file_name, is_script, read_value
from assay.files.tables import open_table

MAX_TESTS = 50_000

_NOT_TEXT = re.compile(r".*\.(pdf|png|jpe?g|gif|webp|mp[34]|wav|webm|xlsx?)", re.IGNORECASE)
_PLAIN_OPTIONS = {"prefix", "suffix", "provider", "disableVarExpansion", "disableDefaultAsserts", "runSerially"}
_FOR_CHECKS = re.compile(r"ass?ert(ion)?s?|checks|_*expect(ed)?\d*", re.IGNORECASE)
_ON_OUTPUT = ("transform", "postprocess")
# These read the calls and turns themselves, which a transform does not give.
_ON_TRANSCRIPT = ("tool-call", "tool-call-f1", "tool-order", "conversation", "turn")


class ConfigTest(BaseModel, coerce_numbers_to_str=True):
    """As promptfoo does, this ignores a key that it does not know, unless that seems to hold checks."""

    description: str | None = None
    vars: dict[str, Any] | str | None = None
    checks: list[dict[str, Any]] | None = Field(default=None, alias="assert")
    threshold: float | None = None
    options: dict[str, Any] | None = None
    metadata: dict[str, Any] | None = None
    prompts: list[str] | None = None
    providers: list[str] | None = None
    provider: Any = None
    provider_output: Any = Field(default=None, alias="providerOutput")
    scoring_function: Any = Field(default=None, alias="assertScoringFunction")

    @model_validator(mode="before")
    @classmethod
    def _no_checks_astray(cls, given: Any) -> Any:
        if isinstance(given, dict) and (key := key_for_checks(given.keys() - {"assert"})):
            raise ValueError(f"{key} would be ignored; list a test's checks under assert")
        return given


def key_for_checks(keys: Iterable[Any]) -> str | None:
    return next((str(key) for key in keys if _FOR_CHECKS.fullmatch(str(key))), None)


class ConfigCase(Case):
    """A case with what its test says about how to run it. None of that is stored."""

    fills_placeholders: ClassVar[bool] = False

    nulls: list[str] = Field(default=[], exclude=True)
    """The variables that are null. `input` leaves them out, and a template can tell the two apart."""
    prefix: str = Field(default="", exclude=True)
    suffix: str = Field(default="", exclude=True)
    output: str | None = Field(default=None, exclude=True)
    prompts: list[str] | None = Field(default=None, exclude=True)
    providers: list[str] | None = Field(default=None, exclude=True)
    unsupported: str = Field(default="", exclude=True)
    stateful: bool = Field(default=False, exclude=True)
    """In a whole conversation, the provider is sent only the user's last message."""

    @property
    def variables(self) -> dict[str, Any]:
        return dict.fromkeys(self.nulls) | self.input

    def as_checked(self, output: Output) -> Output:
        if self.user is None or self.output is not None:
            return output
        return ConfigOutput(**dict(output), checked=as_transcript([*self.messages, *output.messages]))


def read_tests(given: Any, config: Path, depth: int = 0) -> Iterator[tuple[str, ConfigTest]]:
    """Each with its place, for a message."""
    for number, entry in enumerate(given if isinstance(given, list) else [given]):
        if isinstance(entry, dict) and "path" in entry and "vars" not in entry:
            entry = entry["path"]
        if not isinstance(entry, str):
            place = f"{config}: tests[{number}]"
            yield place, validate(ConfigTest, entry, place)
            continue
        if is_script(entry) or _NOT_TEXT.fullmatch(entry) or re.match(r"(?!file:)\w+://", entry) or depth > 5:
            raise InputError(f"{config}: Assay cannot read tests from {entry}; save them as CSV, YAML or JSON Lines")
        for path in find_files(config.parent, entry):
            if path.suffix.lower() in (".yaml", ".yml", ".json"):
                yield from read_tests(read_value(path), path, depth + 1)
            else:
                yield from _in_table(path)


def _in_table(path: Path) -> Iterator[tuple[str, ConfigTest]]:
    with open_table(path, [], likely=["__expected", "__expected1", "__description"]) as table:
        for number, row in case_records(table):
            place = f"{path}, row {number}"
            try:
                fields = row if path.suffix.lower() == ".jsonl" else _from_row(row)
            except CannotCheck as error:
                raise table.error(number, str(error)) from None
            yield place, validate(ConfigTest, fields, place)


def _from_row(row: dict[str, Any]) -> dict[str, Any]:
    test: dict[str, Any] = {"vars": {}, "assert": [], "options": {}, "metadata": {}}
    thresholds = {}
    by_column: dict[str, dict[str, Any]] = {}
    for column, cell in row.items():
        name = column.removeprefix("__")
        if name == column:
            test["vars"][column] = cell
        elif not cell.strip() or name == "metric":
            continue
        elif name.lower().startswith("expected"):
            test["assert"].append(by_column.setdefault(column, expectation(cell)))
        elif name in ("description", "providerOutput", "threshold"):
            test[name] = cell
        elif name.startswith("metadata"):
            test["metadata"][name.partition(":")[2]] = cell
        elif name.startswith("config:") and name.endswith(":threshold"):
            thresholds[name.split(":")[1]] = cell
        else:
            test["options"][name] = cell
    for column in thresholds.keys() & by_column.keys():
        by_column[column]["threshold"] = thresholds[column]
    return test


def merged(default: ConfigTest, test: ConfigTest, folder: Path) -> ConfigTest:
    inherited = [] if (test.options or {}).get("disableDefaultAsserts") else default.checks or []
    return test.model_copy(
        update={
            **{name: value for name, value in default if getattr(test, name) is None},
            "vars": _vars(default, folder) | _vars(test, folder),
            "checks": [*inherited, *(test.checks or [])],
            "options": (default.options or {}) | (test.options or {}),
            "metadata": (default.metadata or {}) | (test.metadata or {}),
        }
    )


def _vars(test: ConfigTest, folder: Path) -> dict[str, Any]:
    given = read_value(folder / file_name(test.vars)) if isinstance(test.vars, str) else test.vars or {}
    if not isinstance(given, dict):
        raise InputError(f"{folder / str(test.vars).removeprefix(FILE)}: should hold `name: value` variables")
    return {str(name): value for name, value in given.items()}


def cases_of(test: ConfigTest, place: str, config: Path, document: dict[str, Any]) -> Iterator[ConfigCase]:
    """A variable that is a list of texts makes a case of each."""
    options, folder, env = test.options or {}, config.parent, document.get("env")
    choices = {name: _choices(value, options, folder) for name, value in _vars(test, folder).items()}
    if math.prod(map(len, choices.values())) > MAX_TESTS:
        raise InputError(f"{place}: its lists of variables make more than {MAX_TESTS:,} cases; shorten them")
    for values in product(*choices.values()):
        variables, unsupported = dict(zip(choices, values, strict=True)), _unsupported(test)
        conversation = {}
        try:
            variables = resolved({name: _loaded(value, folder) for name, value in variables.items()}, env)
            if (user := user_config(test.provider)) is not None:
                conversation = conversation_fields(user, with_env(variables, env), folder)
        except Unsupported as error:
            unsupported = str(error)
        yield ConfigCase(
            input=variables,
            nulls=[name for name, value in variables.items() if value is None],
            checks=_checks(test, with_env(variables, env), place, config, document),
            description=test.description or "",
            metadata=test.metadata or {},
            prefix=str(options.get("prefix") or ""),
            suffix=str(options.get("suffix") or ""),
            output=None if test.provider_output is None else as_printed(test.provider_output),
            prompts=test.prompts,
            providers=test.providers,
            unsupported=unsupported,
        ).model_copy(update=conversation)


def shared_checks(default: ConfigTest, config: Path, document: dict[str, Any]) -> list[Check]:
    """The default checks with their placeholders still in them, for an output that belongs to no test."""
    return _checks(default, None, f"{config}: defaultTest", config, document)


def _checks(
    test: ConfigTest, variables: Variables | None, place: str, config: Path, document: dict[str, Any]
) -> list[Check]:
    fields = [_check(each, variables, test.options or {}, document) for each in test.checks or []]
    checks = prepare([validate(Check, each, f"{place}: assert") for each in fields], config.parent)
    if test.threshold is not None and checks:
        checks = [Check.model_validate({"type": "assert-set", "assert": checks, "threshold": test.threshold})]
    if test.scoring_function:
        checks.append(Check(type="scoring", unsupported="Assay cannot run the test's assertScoringFunction"))
    if document.get("extensions"):
        checks.append(Check(type="extensions", unsupported="Assay cannot run the config's extensions"))
    return checks


def _choices(value: Any, options: dict[str, Any], folder: Path) -> list[Any]:
    if options.get("disableVarExpansion"):
        return [value]
    if isinstance(value, str) and value.startswith(FILE):
        return [f"{FILE}{path.absolute()}" for path in find_files(folder, value)]
    return value if isinstance(value, list) and value and isinstance(value[0], str) else [value]


def _loaded(value: Any, folder: Path) -> Any:
    """A variable with the files that it names read, at any depth."""
    if not isinstance(value, str):
        return map_texts(value, lambda text: _loaded(text, folder) if text.startswith(FILE) else text)
    if value.startswith("package:") or (value.startswith(FILE) and (is_script(value) or _NOT_TEXT.fullmatch(value))):
        raise Unsupported(f"a variable comes from {Path(value).name}, and Assay reads only text files")
    if value.startswith(FILE) and value.endswith((".yaml", ".yml")):
        return compact_json(read_value(folder / file_name(value)))
    return read_text(folder / value.removeprefix(FILE)).strip() if value.startswith(FILE) else value.removesuffix("\n")


def _unsupported(test: ConfigTest) -> str:
    names = sorted((test.options or {}).keys() - {*_PLAIN_OPTIONS, *_ON_OUTPUT, "rubricPrompt"})
    names += ["provider"] if test.provider and user_config(test.provider) is None else []
    return f"the test sets {names[0]}, which Assay cannot apply" if names else ""


def _check(given: Any, variables: Variables | None, options: dict[str, Any], document: dict[str, Any]) -> Any:
    if not isinstance(given, dict):
        return given
    if "$ref" in given and not (given := _referred_to(str(given["$ref"]), document)):
        return {"type": "$ref", "unsupported": "it does not lead to one check in this file"}
    check = {
        name: given[name] for name in ("type", "value", "threshold", "weight", "config", "metric") if name in given
    }
    if isinstance(given.get("assert"), list):
        check["assert"] = [_check(each, variables, options, document) for each in given["assert"]]
    kind = str(given.get("type")).removeprefix("not-")
    names = ["normalizeUnicode", *(["rubricPrompt"] if kind in JUDGED else [])]
    if kind in _ON_TRANSCRIPT:
        names += _ON_OUTPUT
    elif "assert" not in check:
        transforms = (options.get("transform") or options.get("postprocess"), given.get("transform"))
        check["transforms"] = [each for each in transforms if each]
    elif given.get("transform"):
        check["unsupported"] = "a set takes no transform; give it to each of its checks"
    try:
        if name := next((name for name in names if given.get(name) or options.get(name)), None):
            raise Unsupported(f"it has a {name}, which Assay cannot apply")
        if variables is None:
            return check
        value = check.get("value")
        if isinstance(value, list):
            check["value"] = [render(each, variables) if isinstance(each, str) else each for each in value]
        elif isinstance(value, str):
            check["value"] = render(value, variables)
    except Unsupported as error:
        check["unsupported"] = str(error)
    return check


def _referred_to(pointer: str, document: dict[str, Any]) -> dict[str, Any]:
    """Follows `#/assertionTemplates/name`, but not to a set, which could hold itself."""
    found: Any = document
    for part in pointer.removeprefix("#/").split("/"):
        found = found.get(part) if isinstance(found, dict) else None
    return found if isinstance(found, dict) and "assert" not in found else {}
