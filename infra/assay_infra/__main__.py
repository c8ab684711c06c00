"""The CDK app: `cdk deploy --all -c env=dev`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from aws_cdk import App

from assay.errors import InputError
from assay_infra.app import add_stacks
from assay_infra.bundle import APP, build_bundle
from assay_infra.environment import load_environment


def main() -> None:
    app = App()
    file = app.node.try_get_context("environments")
    with TemporaryDirectory() as bundle, TemporaryDirectory() as app_bundle:
        try:
            environment = load_environment(app.node.try_get_context("env"), Path(file) if file else None)
            build_bundle(environment, Path(bundle))
            if environment.app:
                build_bundle(environment, Path(app_bundle), APP)
        except InputError as error:
            print(f"error: {error}", file=sys.stderr)
            sys.exit(error.exit_status)
        add_stacks(app, environment, bundle, app_bundle)
        app.synth()


if __name__ == "__main__":
    main()
