# Made up, for the simulated example in run.py.
id: follow-up
description: The screen's best lead, on fresh assignments and at its planned size.
effect_of_interest: 25%
tolerable_harm: 5 points
judge_version: simulated
traffic: {dissatisfied: 12%, quality_issue: 25%}
control:
  prompt_file: prompt.md
  model: made-up-small
  settings: {effort: low}
candidates:
  - name: verify-first
    category: verification
    intended_behaviour: Checks its work before it reports success.
    regression_risk: Slow suites delay every answer.
    changes:
      - add: "- Run the tests before you say that a task is done."
