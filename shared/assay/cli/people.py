"""`assay people`."""

from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.common import JsonFlag, group, open_runtime, print_json, print_table, say
from assay.cli.serve import PORT

if TYPE_CHECKING:
    from assay.services.members import Member

Name = Annotated[str, typer.Argument(metavar="NAME", help="With an identity provider, their email address.")]


def register(app: typer.Typer) -> None:
    people = group("Say who may open the app, and in what role.")
    people.command()(add)
    people.command("list")(list_people)
    people.command()(revoke)
    app.add_typer(people, name="people")


def add(
    context: typer.Context,
    name: Name,
    role: Annotated[str, typer.Option("--role", metavar="ROLE", help="viewer, reviewer or owner.")],
    url: Annotated[
        str, typer.Option("--url", metavar="URL", help="Where they reach `assay serve`, for their link.")
    ] = f"http://127.0.0.1:{PORT}",
) -> None:
    """Let somebody in, or change their role. A reviewer also labels; an owner also spends and changes what is live."""
    from assay.services import members

    with open_runtime(context) as runtime:
        was_shared = members.is_shared(runtime)
        member = members.add_member(runtime, name, role)
        say(f"{member.name} has the role {member.role}.")
        if hosted := members.hosted_app(runtime):
            emailed = " (Cognito emails them a first password, unless they have their own)" if hosted.user_pool else ""
            say(f"They sign in at {hosted.url}{emailed}")
            return
        say(f"Their link, unless they sign in through an identity provider: {_link(url, member)}")
        if not was_shared:
            say(f"From now on you need a link too: {_link(url, members.owners_link(runtime))}")


def list_people(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List who has access."""
    from assay.services import members

    with open_runtime(context) as runtime:
        found = members.list_members(runtime)
    if as_json:
        print_json([each.model_dump(include={"name", "role"}) for each in found])
    elif found:
        print_table(["name", "role"], [[each.name, each.role] for each in found])
    else:
        say("Nobody else has access. To let somebody in: assay people add NAME --role reviewer")


def revoke(context: typer.Context, name: Name) -> None:
    """End somebody's access at once. What they did stays under their name."""
    from assay.services import members

    with open_runtime(context) as runtime:
        say(f"{members.revoke_member(runtime, name).name} no longer has access.")


def _link(url: str, member: "Member") -> str:
    return f"{url.rstrip('/')}/?key={member.secret}"
