"""What topics cost for 1,000 conversations: python -m benchmarks.topics

The cost is derived, at the default Claude models' prices, from the requests that the job makes at its most: three
rounds of naming, each followed by sorting every goal. A token is taken as 2.5 bytes, nothing is cached, and every
reply thinks for 1,000 tokens. The target is $0.20.
"""

import sys

from assay.insights.topics.naming import Goal, TopicCategoriser
from assay.llm import prices
from assay.llm.calls import Usage
from assay.settings import Settings
from assay.warehouse.topics import Topic, TopicList

MAX_DOLLARS = 0.2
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


def main():
    sys.exit(derived_cost(Settings(provider="anthropic")) > MAX_DOLLARS)


if __name__ == "__main__":
    main()
