"""A config's tests, as cases."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel, Field, model_validator

from assay.errors import InputError
from assay.evaluation.case_files import case_records
from assay.evaluation.cases import Case, Check
from assay.evaluation.checks.base import CannotCheck, ConfigOutput, compact_json
from assay.evaluation.checks.cells import expectation
from assay.evaluation.checks.files import prepare
from assay.evaluation.checks.kinds import JUDGED
from assay.evaluation.promptfoo.nunjucks import Variables, render, resolved, with_env
from assay.evaluation.promptfoo.prompts import find_files
from assay.evaluation.promptfoo.simulated_user import as_transcript, conversation_fields, user_config
from assay.evaluation.results import Output
from assay.evaluation.targets import Unsupported
from assay.files.documents import as_list, map_texts, read_text, validate
from assay.files.references import FILE, is_script, read_value, value_or_file
from assay.files.tables import open_table
from assay.records import digest

MAX_TESTS = 50_000

_NOT_TEXT = re.compile(r".*\.(pdf|png|jpe?g|gif|webp|mp[34]|wav|webm|xlsx?)", re.IGNORECASE)
_PLAIN_OPTIONS = {"prefix", "suffix", "provider", "disableVarExpansion", "disableDefaultAsserts", "runSerially"}
_FOR_CHECKS = re.compile(r"ass?ert(ion)?s?|checks|_*expect(ed)?\d*", re.IGNORECASE)
_ON_OUTPUT = ("transform", "postprocess")
_CHECK_FIELDS = ("type", "value", "threshold", "weight", "config", "metric")
_NTH_THRESHOLD = re.compile(r"__config:__expected([1-9]\d?)?:threshold")
# These read the calls and turns themselves, which a transform does not give.
_ON_TRANSCRIPT = ("tool-call", "tool-call-f1", "tool-order", "conversation", "turn")


class ConfigTest(BaseModel, coerce_numbers_to_str=True):
    """As promptfoo does, this ignores a key that it does not know, unless that seems to hold checks."""

    description: str | None = None
    vars: dict[str, Any] | str = {}
    checks: list[dict[str, Any]] = Field(default=[], alias="assert")
    threshold: float | None = None
    options: dict[str, Any] = {}
    metadata: dict[str, Any] = {}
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
        return {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else given


def key_for_checks(keys: Iterable[Any]) -> str | None:
    return next((str(key) for key in keys if _FOR_CHECKS.fullmatch(str(key))), None)


class ConfigCase(Case):
    """A case with what its test says about how to run it. None of that is stored."""

    fills_placeholders: ClassVar[bool] = False

    nulls: list[str] = Field(default=[], exclude=True)
    """The variables that are null. `input` leaves them out, and a template can tell the two apart."""
    test: ConfigTest = Field(default=ConfigTest(), exclude=True)
    unsupported: str = Field(default="", exclude=True)
    stateful: bool = Field(default=False, exclude=True)
    """In a whole conversation, the provider is sent only the user's last message."""

    @property
    def variables(self) -> dict[str, Any]:
        return dict.fromkeys(self.nulls) | self.input

    def as_checked(self, output: Output) -> Output:
        if self.user is None or self.test.provider_output is not None:
            return output
        return ConfigOutput(**dict(output), checked=as_transcript([*self.messages, *output.messages]))

    def fingerprint(self) -> str:
        test = self.test
        asked = [test.options.get("prefix"), test.options.get("suffix"), self.nulls, self.stateful, self.unsupported]
        return digest(super().fingerprint(), asked, test.provider_output, test.prompts, test.providers)


def read_cases(document: dict[str, Any], config: Path) -> tuple[list[Case], list[Check]]:
    """With the default checks, their placeholders still in them, for an output that belongs to no test."""
    folder, scenarios, at_default = config.parent, document.get("scenarios") or [], f"{config}: defaultTest"
    default = validate(ConfigTest, value_or_file(document.get("defaultTest") or {}, folder), at_default)
    tests = list(_read_tests(document.get("tests") or ([] if scenarios else [{}]), config))
    for scenario in (each for entry in as_list(scenarios) for each in as_list(value_or_file(entry, folder))):
        if not (isinstance(scenario, dict) and scenario.get("config")):
            raise InputError(f"{config}: each of the scenarios needs a config")
        own = list(_read_tests(scenario.get("tests") or [{}], config))
        for _, setting in _read_tests(scenario["config"], config):
            tests += [(place, _merged(setting, test, folder)) for place, test in own]
    if not tests:
        raise InputError(f"{config}: its files of tests hold none")
    made = (
        case for place, test in tests for case in _cases_of(_merged(default, test, folder), place, folder, document)
    )
    if len(cases := list[Case](islice(made, MAX_TESTS + 1))) > MAX_TESTS:
        raise InputError(f"{config}: makes more than {MAX_TESTS:,} cases; split it")
    return cases, _checks(default, None, at_default, folder, document)


def _read_tests(given: Any, config: Path, depth: int = 0) -> Iterator[tuple[str, ConfigTest]]:
    """Each with its place, for a message."""
    for number, entry in enumerate(as_list(given)):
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
                yield from _read_tests(read_value(path), path, depth + 1)
            else:
                yield from _in_table(path)


def _in_table(path: Path) -> Iterator[tuple[str, ConfigTest]]:
    with open_table(path, [], likely=["__expected", "__expected1", "__description"]) as table:
        for number, row in case_records(table):
            place = f"{path}, row {number}"
            try:
                fields = row if path.suffix.lower() in (".jsonl", ".ndjson") else _from_row(row)
            except CannotCheck as error:
                raise table.error(number, str(error)) from None
            yield place, validate(ConfigTest, fields, place)


def _from_row(row: dict[str, Any]) -> dict[str, Any]:
    test: dict[str, Any] = {"vars": {}, "options": {}, "metadata": {}}
    expected = [column for column in row if column.lower().startswith("__expected")]
    checks = {column: expectation(row[column]) for column in expected if row[column].strip()}
    for column, cell in row.items():
        name = column.removeprefix("__")
        if name == column:
            test["vars"][column] = cell
        elif not cell.strip() or name == "metric" or column in checks:
            continue
        elif name in ("description", "providerOutput", "threshold"):
            test[name] = cell
        elif name.startswith("metadata"):
            test["metadata"][name.partition(":")[2]] = cell
        elif (nth := _NTH_THRESHOLD.fullmatch(column)) and (at := int(nth[1] or 1) - 1) < len(expected):
            checks.get(expected[at], {})["threshold"] = cell
        else:
            test["options"][name] = cell
    return test | {"assert": list(checks.values())}


def _merged(default: ConfigTest, test: ConfigTest, folder: Path) -> ConfigTest:
    fields = {name: value for name, value in default if getattr(test, name) is None}
    fields["checks"] = test.checks if test.options.get("disableDefaultAsserts") else default.checks + test.checks
    fields["vars"] = _vars(default, folder) | _vars(test, folder)
    fields |= {"options": default.options | test.options, "metadata": default.metadata | test.metadata}
    return test.model_copy(update=fields)


def _vars(test: ConfigTest, folder: Path) -> dict[str, Any]:
    if not isinstance(given := value_or_file(test.vars, folder), dict):
        raise InputError(f"{folder / str(test.vars).removeprefix(FILE)}: should hold `name: value` variables")
    return {str(name): value for name, value in given.items()}


def _cases_of(test: ConfigTest, place: str, folder: Path, document: dict[str, Any]) -> Iterator[ConfigCase]:
    """A variable that is a list of texts makes a case of each."""
    choices = {name: _choices(value, test.options, folder) for name, value in _vars(test, folder).items()}
    if math.prod(map(len, choices.values())) > MAX_TESTS:
        raise InputError(f"{place}: its lists of variables make more than {MAX_TESTS:,} cases; shorten them")
    env, user = document.get("env"), user_config(test.provider)
    unknown = sorted(test.options.keys() - {*_PLAIN_OPTIONS, *_ON_OUTPUT, "rubricPrompt"})
    unknown += ["provider"] if test.provider and user is None else []
    for values in product(*choices.values()):
        variables, conversation = dict(zip(choices, values, strict=True)), {}
        unsupported = f"the test sets {unknown[0]}, which Assay cannot apply" if unknown else ""
        try:
            variables = resolved({name: _loaded(value, folder) for name, value in variables.items()}, env)
            if user is not None:
                conversation = conversation_fields(user, with_env(variables, env), folder)
        except Unsupported as error:
            unsupported = str(error)
        yield ConfigCase(
            input=variables,
            nulls=[name for name, value in variables.items() if value is None],
            checks=_checks(test, with_env(variables, env), place, folder, document),
            description=test.description or "",
            metadata=test.metadata,
            test=test,
            unsupported=unsupported,
        ).model_copy(update=conversation)


def _checks(test: ConfigTest, variables: Variables | None, place: str, folder: Path, document: Any) -> list[Check]:
    fields = [_check(each, variables, test.options, document) for each in test.checks]
    checks = prepare([validate(Check, each, f"{place}: assert") for each in fields], folder)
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
        return compact_json(value_or_file(value, folder))
    return read_text(folder / value.removeprefix(FILE)).strip() if value.startswith(FILE) else value.removesuffix("\n")


def _check(given: Any, variables: Variables | None, options: dict[str, Any], document: dict[str, Any]) -> Any:
    if not isinstance(given, dict):
        return given
    if "$ref" in given and not (given := _referred_to(str(given["$ref"]), document)):
        return {"type": "$ref", "unsupported": "it does not lead to one check in this file"}
    check = {name: given[name] for name in _CHECK_FIELDS if name in given}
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
        if isinstance(value := check.get("value"), list):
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
