"""Libraries build these anew for each command or execution. That would be about a sixth of the suite's time."""

from functools import cache

import typer.main
from moto.stepfunctions.parser.asl.parse.asl_parser import AmazonStateLanguageParser
from moto.stepfunctions.parser.asl.parse.preprocessor import Preprocessor


def reuse_commands(patch):
    patch.setattr(typer.main, "get_command", cache(typer.main.get_command))


def reuse_syntax_trees(patch):
    """A state machine's program has state, so each execution gets its own, from the one tree."""
    parsed = cache(AmazonStateLanguageParser.parse)

    def parse(definition):
        _, tree = parsed(definition)
        return Preprocessor().visit(tree), tree

    patch.setattr(AmazonStateLanguageParser, "parse", staticmethod(parse))
