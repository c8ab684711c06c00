"""`assay people`."""

from typing import Annotated

from typer import Argument, Option

from assay.cli.commands import Command, JsonCommand, app
from assay.cli.serve import PORT
from assay.cli.terminal import say
from assay.report.view import Table

Name = Annotated[str, Argument(metavar="NAME", help="With an identity provider, their email address.")]

group = app.group("people", "Say who may open the app, and in what role.")


@group.command()
def add(
    cli: Command,
    name: Name,
    role: Annotated[str, Option("--role", metavar="ROLE", help="viewer, reviewer or owner.")],
    url: Annotated[
        str, Option("--url", metavar="URL", help="Where they reach `assay serve`, for their link.")
    ] = f"http://127.0.0.1:{PORT}",
) -> None:
    """Let somebody in, or change their role. A reviewer also labels; an owner also spends and changes what is live."""
    from assay.services import members

    was_shared = members.is_shared(cli.runtime)
    member = members.add_member(cli.runtime, name, role)
    say(f"{member.name} has the role {member.role}.")
    if hosted := members.hosted_app(cli.runtime):
        emailed = " (Cognito emails them a first password, unless they have their own)" if hosted.user_pool else ""
        say(f"They sign in at {hosted.url}{emailed}")
        return
    say(f"Their link, unless they sign in through an identity provider: {member.link(url)}")
    if not was_shared:
        say(f"From now on you need a link too: {members.owners_link(cli.runtime).link(url)}")


@group.command("list")
def list_people(cli: JsonCommand) -> None:
    """List who has access."""
    from assay.services import members

    found = members.list_members(cli.runtime)
    table = Table("People", ["name", "role"], [[each.name, each.role] for each in found], left=2)
    nobody = "Nobody else has access. To let somebody in: assay people add NAME --role reviewer"
    cli.show([each.model_dump(include={"name", "role"}) for each in found], table if found else nobody)


@group.command()
def revoke(cli: Command, name: Name) -> None:
    """End somebody's access at once. What they did stays under their name."""
    from assay.services import members

    say(f"{members.revoke_member(cli.runtime, name).name} no longer has access.")
