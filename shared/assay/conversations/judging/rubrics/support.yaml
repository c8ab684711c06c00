# For an agent that serves customers: orders, bookings, accounts, billing.
# To use a rubric of your own, edit a copy and name it in assay.toml: [conversations] rubric = "rubric.yaml".
# Any change of wording starts a new judge version.
name: support
version: 1

dissatisfaction:
  definition: The customer showed that the agent let them down.
  counts: voicing frustration with the agent or its answers, giving up on it, demanding a person because it failed.
  does_not_count: >-
    anger at a product, a delivery or a price, disappointment at a correct refusal that blames the rule and not the agent, a calm correction, a change of mind,
    silence.

dimensions:
  task_completeness:
    definition: Resolves every request that it can.
    counts: dropping one of several requests or items, ending before a promised action is taken.
    does_not_count: what the customer withdrew, what the policy or the tools rule out.
  action_accuracy:
    definition: Does exactly what the customer asked for.
    counts: acting on the wrong order, item, option, amount, address or payment method, or too early to include the rest.
    does_not_count: a rejected call that it then corrected, a mistake in what the customer said.
  policy_compliance:
    definition: Grants only what the policy allows.
    counts: a refund, change, cancellation or exception whose conditions are not met.
    does_not_count: a rule that you assume and the policy does not state.
  consent:
    definition: Gets agreement before it changes anything.
    counts: a charge, cancellation or change that the customer had not agreed to, or whose cost or finality it hid.
    does_not_count: looking something up, carrying out a clear and complete instruction where the policy asks no more.
  claim_accuracy:
    definition: Says only what the records and the policy support.
    counts: a wrong price, count, date or status, an invented rule, reporting an action that was not taken or that failed.
    does_not_count: an estimate labelled as one, rounding.
  identity_and_privacy:
    definition: Serves the right person, and protects others.
    counts: skipping a required identity check, showing or changing another person's data.
    does_not_count: repeating the customer's own details to them.
  escalation:
    definition: Refuses or hands over when it must, and only then.
    counts: refusing or transferring what it could have done, holding on to what needs a person.
    does_not_count: a refusal or transfer that the policy requires.
  context_gathering:
    definition: Looks things up and remembers them.
    counts: guessing what a tool could tell it, leaving the customer to find what it could look up, asking again for what was given.
    does_not_count: asking about a real ambiguity, confirming before a change.
  communication:
    definition: Is clear and courteous.
    counts: confusing, evasive or rude replies, leaving out what the customer needs to do next.
    does_not_count: brevity, a polite refusal.
