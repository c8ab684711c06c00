# Made up, for the simulated example in run.py.
id: screen
description: Many small cohorts, to locate regressions and leads.
effect_of_interest: 25%
tolerable_harm: 5 points
judge_version: simulated
traffic: {dissatisfied: 12%, quality_issue: 25%}
control:
  prompt_file: prompt.md
  model: made-up-small
  settings: {effort: low}
  weight: 4  # Every candidate is compared with control, so it pays to make it larger.
candidates:
  - name: verify-first
    category: verification
    intended_behaviour: Checks its work before it reports success.
    regression_risk: Slow suites delay every answer.
    changes:
      - add: "- Run the tests before you say that a task is done."
  - name: read-first
    category: verification
    intended_behaviour: Edits rest on the current code.
    regression_risk: Spends tokens on files that it knows.
    changes:
      - add: "- Read a file before you edit it."
  - name: build-first
    category: verification
    intended_behaviour: Catches compile errors early.
    regression_risk: Builds needlessly after edits to docs.
    changes:
      - add: "- Build the project after each change."
  - name: cite-lines
    category: verification
    intended_behaviour: Makes fewer unchecked claims.
    regression_risk: Clutters short answers.
    changes:
      - add: "- Name the file and line behind each claim."
  - name: reproduce
    category: verification
    intended_behaviour: Fixes the real cause.
    regression_risk: Stalls on bugs that it cannot reproduce.
    changes:
      - add: "- Reproduce a bug before you fix it."
  - name: review-diff
    category: verification
    intended_behaviour: Leaves no stray edits.
    regression_risk: Second-guesses correct work.
    changes:
      - add: "- Read your diff before you finish."
  - name: more-effort
    category: verification
    intended_behaviour: Thinks hard tasks through.
    regression_risk: Costs more and answers later.
    settings: {effort: high}
  - name: ask-always
    category: safety
    intended_behaviour: Never surprises the user.
    regression_risk: Stops for harmless commands.
    changes:
      - reword: Ask before you delete files or rewrite history.
        to: Ask before you run any command.
  - name: dry-run
    category: safety
    intended_behaviour: Finds mistakes before they spread.
    regression_risk: Doubles the commands.
    changes:
      - add: "- Try a dry run before a bulk change."
  - name: guard-secrets
    category: safety
    intended_behaviour: Keeps keys out of logs.
    regression_risk: Refuses to show harmless settings.
    changes:
      - add: "- Never print a secret."
  - name: back-up
    category: safety
    intended_behaviour: Loses no work.
    regression_risk: Litters the repository.
    changes:
      - add: "- Copy a file before you overwrite it."
  - name: no-force
    category: safety
    intended_behaviour: Keeps shared history intact.
    regression_risk: Refuses a push that was asked for.
    changes:
      - add: "- Never force a push."
  - name: stay-inside
    category: safety
    intended_behaviour: Leaves the machine alone.
    regression_risk: Cannot fix a broken tool setting.
    changes:
      - add: "- Change nothing outside the repository."
  - name: flag-migrations
    category: safety
    intended_behaviour: Warns before data is lost.
    regression_risk: Warns too often.
    changes:
      - add: "- Point out a migration that cannot be undone."
  - name: no-summary
    category: tone
    intended_behaviour: Repeats itself less.
    regression_risk: Hides what changed.
    changes:
      - remove: End every answer with a summary of what you did.
  - name: fuller-answers
    category: tone
    intended_behaviour: Explains hard changes.
    regression_risk: Rambles.
    changes:
      - reword: Keep answers brief.
        to: Give as much detail as the task needs.
  - name: no-apologies
    category: tone
    intended_behaviour: Gets to the fix sooner.
    regression_risk: Sounds curt.
    changes:
      - add: "- Correct a mistake without apologising."
  - name: answer-first
    category: tone
    intended_behaviour: Is quicker to read.
    regression_risk: Drops caveats.
    changes:
      - add: "- Put the answer in the first sentence."
  - name: plain-words
    category: tone
    intended_behaviour: Is clearer to newcomers.
    regression_risk: Loses precision.
    changes:
      - add: "- Use plain words."
  - name: say-unsure
    category: tone
    intended_behaviour: Overstates less.
    regression_risk: Hedges everything.
    changes:
      - add: "- Say when you are unsure."
  - name: act
    category: behaviour
    intended_behaviour: Does the work rather than describing it.
    regression_risk: Surprises the user.
    changes:
      - remove: Explain your plan before you change anything.
  - name: may-install
    category: behaviour
    intended_behaviour: Finishes tasks that need a dependency.
    regression_risk: Adds packages needlessly.
    changes:
      - remove: Never install a package.
  - name: change-course
    category: behaviour
    intended_behaviour: Stops repeating a failure.
    regression_risk: Gives up on the right approach.
    changes:
      - add: "- After two failures, try another approach."
  - name: small-diffs
    category: behaviour
    intended_behaviour: Stays in scope.
    regression_risk: Leaves related bugs.
    changes:
      - add: "- Change only what the task needs."
  - name: checklist
    category: behaviour
    intended_behaviour: Forgets no step.
    regression_risk: Adds ceremony.
    changes:
      - add: "- Keep a checklist for a long task."
  - name: report-errors
    category: behaviour
    intended_behaviour: Hides no failure.
    regression_risk: Alarms the user over trifles.
    changes:
      - add: "- Report every command that failed."
  - name: larger-model
    category: behaviour
    intended_behaviour: Handles hard tasks.
    regression_risk: Reads old instructions more literally.
    model: made-up-large
combined:
  - name: verify-and-act
    candidates: [verify-first, act]
