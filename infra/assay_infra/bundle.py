"""The bundles of code that the functions run, built with uv and without Docker."""

import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from uv import find_uv_bin

from assay.errors import InputError
from assay_infra.environment import Environment


class Contents(NamedTuple):
    pins: str
    """The name of a file in `requirements`."""
    services: frozenset[str]
    """The AWS services whose descriptions stay. botocore has hundreds more."""
    left_out: tuple[str, ...]
    """Patterns of files and folders."""


_MAX_BYTES = 250 * 2**20
_SHARED_SERVICES = frozenset({"athena", "dynamodb", "events", "s3", "secretsmanager", "sts"})
FUNCTIONS = Contents(
    "lambda.txt",
    _SHARED_SERVICES | {"kinesis", "lambda", "sns", "sqs"},
    ("assay/cli", "assay/local", "assay/report", "assay/web", "assay_functions/app.py"),
)
APP = Contents(
    "app.txt",
    _SHARED_SERVICES | {"cognito-idp", "stepfunctions"},
    (
        "assay/cli",
        *(f"{package}/**/tests" for package in ("numpy", "matplotlib", "mpl_toolkits")),
        *(f"numpy/{part}" for part in ("distutils", "f2py")),
        # Charts are SVG with plain text, so nothing builds or embeds a font.
        *(f"fontTools/{part}" for part in ("cu2qu", "feaLib", "pens", "qu2cu", "varLib", "**/*.c", "**/*.so")),
    ),
)
"""Matplotlib and DuckDB together would not fit in a function, so the app has a bundle of its own."""


def build_bundle(environment: Environment, target: Path, contents: Contents = FUNCTIONS) -> None:
    _install_dependencies(environment, target, contents)
    copy_sources(environment, target, contents)
    _precompile(environment.python, target)
    if (size := sum(each.stat().st_size for each in target.rglob("*") if each.is_file())) > _MAX_BYTES:
        raise InputError(f"the bundle of {contents.pins} has {size:,} bytes, and Lambda takes {_MAX_BYTES:,}")


def pins(contents: Contents = FUNCTIONS) -> Path:
    """A wheel carries the file inside this package; a checkout has it with the other requirements."""
    packaged = Path(__file__).with_name(contents.pins)
    return packaged if packaged.exists() else Path(__file__).parents[2] / "requirements" / contents.pins


def copy_sources(environment: Environment, target: Path, contents: Contents = FUNCTIONS) -> None:
    for package in ("assay", "assay_functions"):
        shutil.copytree(str(files(package)), target / package, ignore=shutil.ignore_patterns("__pycache__"))
    for path in [each for pattern in contents.left_out for each in target.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    for name, text in environment.files().items():
        (target / name).write_text(text, encoding="utf-8")


def _install_dependencies(environment: Environment, target: Path, contents: Contents) -> None:
    processor = "aarch64" if environment.architecture == "arm64" else "x86_64"
    command = [find_uv_bin(), "pip", "install", "--quiet", "--python", sys.executable, "--target", str(target)]
    command += ["--python-platform", f"{processor}-manylinux_2_34", "--python-version", environment.python]
    command += ["--only-binary", ":all:", "--no-deps", "--requirement", str(pins(contents))]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise InputError(f"the bundle's dependencies could not be installed:\n{done.stderr}")
    # Scripts, and the records that list them, hold this machine's paths, which would change the bundle's hash.
    shutil.rmtree(target / "bin", ignore_errors=True)
    for record in target.glob("*.dist-info/RECORD"):
        record.unlink()
    for service in (target / "botocore" / "data").iterdir():
        if service.is_dir() and service.name not in contents.services:
            shutil.rmtree(service)


def _precompile(python: str, target: Path) -> None:
    """Lambda cannot write bytecode. Only the same Python version can make it, though on any processor."""
    find = [find_uv_bin(), "python", "find", "--no-project", python]
    found = subprocess.run(find, capture_output=True, text=True, check=False).stdout.strip()
    if not (interpreter := sys.executable if sys.version.startswith(f"{python}.") else found):
        advice = f"To save seconds on each cold start, run: uv python install {python}"
        print(f"warning: there is no Python {python} here, so the bundle has no bytecode. {advice}", file=sys.stderr)
        return
    # A zip file loses the times that bytecode is usually checked against.
    options = ["-q", "-j0", "--invalidation-mode", "unchecked-hash", "-s", str(target), "-p", "/var/task"]
    subprocess.run([interpreter, "-m", "compileall", *options, str(target)], check=True, stdout=sys.stderr)
