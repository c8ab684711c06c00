import pytest


@pytest.fixture(scope="session")
def deployment(tmp_path_factory):
    """The resources of `dev`."""
    from tests.support.rehearsal import account, deploy

    folder = tmp_path_factory.mktemp("rehearsal")
    with account(folder) as (client, _):
        yield deploy(client, folder)


@pytest.fixture
def dev(deployment, assay):
    """The command line with `--env dev`. It must exit with `status`."""

    def run(*arguments, status=0):
        ran = assay("--env", "dev", *arguments)
        assert ran.status == status, ran.out + ran.err
        return ran

    return run
