"""Prints a run of `assay test`."""

from assay.cli.terminal import show
from assay.evaluation.runs import Evaluation
from assay.report.views.evaluation import whole


def print_evaluation(evaluation: Evaluation) -> None:
    again = " The same command tries them again." if evaluation.resumable else ""
    show([*whole(evaluation), evaluation.summary + again])


def print_evaluation_json(evaluation: Evaluation) -> None:
    """A line for each case and result. As one text, a large run would take as much memory again."""
    head = evaluation.model_dump_json(indent=2, ensure_ascii=True, exclude={"cases", "results"})
    print(head.removesuffix("\n}"), end="")
    for name, rows in (("cases", evaluation.cases), ("results", evaluation.results)):
        print(f',\n  "{name}": [', end="")
        for number, row in enumerate(rows):
            print(f"{',' if number else ''}\n    {row.model_dump_json(ensure_ascii=True)}", end="")
        print("\n  ]", end="")
    print("\n}")
