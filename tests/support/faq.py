"""A team's own free-text prompt, with a runner that answers from it."""

import re

from tests.support.factory import asks

POLICY = "You answer for Acme Air. Refunds take 5 to 7 business days."
REFUNDS = {
    "input": {"question": "How long do refunds take?"},
    "expected": "5 to 7 business days",
    "checks": [{"type": "regex", "value": "5.{1,4}7"}],
}
OTHERS = [{"input": {"question": text}} for text in ("Can I bring a cat?", "Where is my bag?")]


def faq(**changes):
    fields = {
        "id": "support/faq",
        "title": "FAQ reply",
        "department": "support",
        "description": "Answer from our policy.",
        "system": POLICY,
        "template": "{{question}}",
        "checks": [{"type": "not-icontains", "value": "as an AI"}],
        "cases": [REFUNDS, *OTHERS],
    }
    return {name: value for name, value in (fields | changes).items() if value is not None}


def play_faq(model):
    """A question about refunds gets the policy's figure, which the judge then need not compare with `expected`."""

    def answer(call):
        policy = re.search(r"Refunds take ([^.]+)", call.system)
        return policy[1] if policy and "refund" in call.user else "I cannot tell from our policy."

    model.on(lambda call: asks("execute")(call) and "Acme Air" in call.system, answer)
    return model
