"""The CDK app, for ministack. That runs the bundle with this machine's Python, which may be one that Assay refuses."""

import sys
from unittest.mock import patch

from assay_infra import __main__ as app
from assay_infra.environment import load_environment


def for_this_python(*arguments):
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    return load_environment(*arguments).model_copy(update={"python": version})


if __name__ == "__main__":
    with patch.object(app, "load_environment", for_this_python):
        app.main()
