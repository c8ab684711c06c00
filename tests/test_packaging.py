import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = [path for folder in ("shared", "functions", "infra") for path in (ROOT / folder).rglob("*.py")]


def normalised(name):
    return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [each for extra in project["optional-dependencies"].values() for each in extra]
    declared = set(map(normalised, project["dependencies"] + extras))
    modules = {module for path in SOURCES for module in imported(path)} - sys.stdlib_module_names
    # The stubs of boto3 are imported for type checking alone.
    foreign = {module for module in modules if not module.startswith(("assay", "mypy_boto3"))}
    providers = packages_distributions()
    assert {module for module in foreign if not declared & set(map(normalised, providers[module]))} == set()
