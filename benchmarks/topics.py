"""What topics cost for 1,000 conversations, and how long their page takes on a million verdicts.

    python -m benchmarks.topics [--verdicts N]

The cost is derived, at the default Claude models' prices, from the requests that the job makes at its most: three
rounds of naming, each followed by sorting every goal. A token is taken as 2.5 bytes, nothing is cached, and every
reply thinks for 1,000 tokens. The targets are $0.20 and 2 s. The page is made anew each time, with 50 topics.
"""

import argparse
import os
import sys
import time
from contextlib import closing
from statistics import median
from tempfile import TemporaryDirectory

from assay.insights.topics.naming import Goal, TopicCategoriser
from assay.llm import prices
from assay.llm.calls import Usage
from assay.report.site import Site
from assay.report.topics import topics_page
from assay.runtime import Runtime
from assay.settings import load_settings
from assay.warehouse.topics import Topic, TopicList, change_topics
from tests.support.environment import clean_environment
from tests.support.facts import write_facts

MAX_DOLLARS, MAX_SECONDS = 0.2, 2
ROUNDS, THINKING, TOKENS_A_TOPIC, TOKENS_A_CHOICE = 3, 1000, 40, 12
GOAL = (
    "The person wanted to move booking {} to a later flight on the same day, keep both bags, and pay with a gift card."
)
TOPICS = [
    Topic(id=f"topic-{n}", name=f"Change a booking {n}", description="Moving a trip to another day or time. " * 3)
    for n in range(50)
]


def derived_cost(settings):
    goals = [Goal(f"c{n}", 1, f"u{n}", GOAL.format(n)) for n in range(1000)]
    categoriser = TopicCategoriser(TopicList(topics=TOPICS), goals, 1)
    categoriser.naming_line = lambda goal: goal.line  # Masked, these goals would all read alike, and be sent once.

    def cost(request, written):
        usage = Usage(input_tokens=round(request.size() / 2.5), output_tokens=written + THINKING)
        return prices.cost(settings, settings.model_for(request.role, "anthropic"), usage, "anthropic")

    naming = cost(categoriser.naming_request(goals), TOKENS_A_TOPIC * len(TOPICS) // ROUNDS)
    batches = categoriser.batches(goals)
    sorting = sum(cost(categoriser.sorting_request(each), TOKENS_A_CHOICE * len(each)) for each in batches)
    print(f"1,000 conversations: ${ROUNDS * (naming + sorting):.3f} at first; ${sorting:.3f} into known topics")
    return ROUNDS * (naming + sorting)


def page_seconds(runtime, verdicts):
    write_facts(runtime, verdicts)
    change_topics(runtime.items, lambda listed: listed.topics.extend(TOPICS))

    def timed():
        wall, cpu, site = time.perf_counter(), time.process_time(), Site(runtime)
        assert f"50 topics in {verdicts:,} conversations" in site.render("topics.html", topics_page(site))
        return time.perf_counter() - wall, time.process_time() - cpu

    walls, cpus = zip(*(timed() for _ in range(5)), strict=True)
    print(f"The page: median {median(walls):.2f} s, at most {max(walls):.2f} s; {median(cpus):.2f} s CPU")
    return median(walls)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", type=int, default=1_000_000)
    options = parser.parse_args()
    with TemporaryDirectory() as home:
        environment = clean_environment(ASSAY_HOME=home)
        os.environ.clear()
        os.environ.update(environment)
        with closing(Runtime(load_settings())) as runtime:
            dollars, seconds = derived_cost(runtime.settings), page_seconds(runtime, options.verdicts)
    sys.exit(0 if dollars <= MAX_DOLLARS and seconds < MAX_SECONDS else 1)


if __name__ == "__main__":
    main()
