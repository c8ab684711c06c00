- kind: workflow
  id: engineering/review-with-proof
  title: Review a change and prove the findings
  department: engineering
  starter: true
  description: >-
    Review a diff and write a failing test for each finding, up to four. When nothing is blocking, also
    write the pull request description.
  inputs:
    - {name: diff, type: string, description: The change}
    - {name: intent, type: string, description: What it is meant to do, required: false}
    - {name: framework, type: string, description: The test framework, required: false}
  outputs:
    - {name: problems, type: array, items: string, description: Defects found}
    - {name: tests, type: array, items: string, description: A failing test for each}
    - {name: needs_changes, type: boolean, description: Whether any defect is blocking}
    - {name: pull_request_body, type: string, description: The description of a change that can go ahead, required: false}
  criteria:
    - Each test exercises the input that its finding says will fail.
    - A change with a blocking defect gets no description.
    - The description does not claim that the new tests were run.
  recipes: [engineering/diff-review, engineering/regression-test, engineering/pull-request-description]
  steps:
    - id: review
      recipe: engineering/diff-review
      with: {diff: input.diff, intent: input.intent}
    - id: prove
      recipe: engineering/regression-test
      for_each: steps.review.findings
      max_items: 4
      with: {code: input.diff, bug: item.problem, framework: input.framework}
    - id: describe
      recipe: engineering/pull-request-description
      when: "steps.review.needs_changes == `false`"
      with: {diff: input.diff, motivation: input.intent}
  returns:
    problems: "steps.review.findings[*].problem"
    tests: "steps.prove[*].test_code"
    needs_changes: steps.review.needs_changes
    pull_request_body: steps.describe.body

- kind: workflow
  id: engineering/plan-schema-change
  title: Plan a schema change
  department: engineering
  description: >-
    Check a migration for hazards. If it is safe under traffic, plan its rollout as written; otherwise plan
    the rollout of the safer sequence, watching for the hazards found.
  inputs:
    - {name: migration, type: string, description: The statements and the database}
    - {name: monitoring, type: string, description: Metrics and their normal values}
    - {name: table_usage, type: string, description: Sizes and traffic, required: false}
  outputs:
    - {name: safe_as_written, type: boolean, description: Whether the original can run under traffic}
    - {name: hazards, type: array, items: string, description: What could go wrong}
    - {name: rollout, type: array, items: string, description: The stages in order}
    - {name: rollback, type: string, description: How to go back}
  criteria:
    - An unsafe migration is not rolled out in its original form.
    - Table and column names are the same in the migration and in the rollout.
    - The rollback does not promise to restore data that the hazards say will be lost.
  recipes: [engineering/migration-risk, engineering/rollout-plan]
  steps:
    - id: risk
      recipe: engineering/migration-risk
      with: {migration: input.migration, table_usage: input.table_usage}
    - id: direct
      recipe: engineering/rollout-plan
      when: steps.risk.safe_online
      with: {change: input.migration, monitoring: input.monitoring}
    - id: staged
      recipe: engineering/rollout-plan
      otherwise: direct
      with:
        change: "join('; ', steps.risk.safer_sequence)"
        monitoring: input.monitoring
        known_hazards: steps.risk.hazards
  returns:
    safe_as_written: steps.risk.safe_online
    hazards: steps.risk.hazards
    rollout: "steps.direct.stages[*].action || steps.staged.stages[*].action"
    rollback: "steps.direct.rollback || steps.staged.rollback"

- kind: workflow
  id: engineering/incident-to-backlog
  title: From incident to backlog
  department: engineering
  starter: true
  description: >-
    Build a timeline from an incident channel and write the postmortem. Turn each follow-up, up to four,
    into a ticket.
  inputs:
    - {name: channel_log, type: string, description: The responders' messages}
    - {name: alerts, type: string, description: Alert and deployment records, required: false}
    - {name: investigation_notes, type: string, description: What was learned afterwards, required: false}
  outputs:
    - {name: timeline, type: array, items: string, description: What happened when}
    - {name: summary, type: string, description: The postmortem's opening}
    - {name: contributing_factors, type: array, items: string, description: Why it was possible}
    - {name: ticket_titles, type: array, items: string, description: One for each follow-up}
  criteria:
    - Times and impact in the summary agree with the timeline.
    - A theory that responders abandoned does not return as a contributing factor.
    - Every ticket addresses a contributing factor, and none blames a person.
  recipes: [engineering/incident-timeline, engineering/postmortem, engineering/ticket-from-request]

- kind: workflow
  id: engineering/red-build
  title: Work a red build
  department: engineering
  starter: true
  description: >-
    Diagnose a failed build. When the cause is the code, review the diff for the defect; when it is a
    dependency or the infrastructure, write a ticket for whoever maintains the build.
  inputs:
    - {name: log, type: string, description: Output of the failed job}
    - {name: diff, type: string, description: The change being built}
  outputs:
    - {name: first_error, type: string, description: Where it went wrong}
    - {name: explanation, type: string, description: Why}
    - {name: suspect_lines, type: array, items: string, description: Lines of the diff at fault, required: false}
    - {name: ticket_title, type: string, description: The ticket for the build's maintainers, required: false}
  criteria:
    - Suspect lines and a ticket are never both produced.
    - Suspect lines come from the diff, and one of them accounts for the first error.
    - A ticket names the dependency or resource that failed in the log.
  recipes: [engineering/build-failure-diagnosis, engineering/diff-review, engineering/ticket-from-request]

- kind: workflow
  id: engineering/advisory-sweep
  title: Sweep dependency advisories
  department: engineering
  description: >-
    Check each of up to five advisories against what is installed. When any leaves the service exposed or
    possibly exposed, plan one rollout of the remedies for those.
  inputs:
    - {name: advisories, type: array, items: string, description: This week's advisories, max_items: 5}
    - {name: installed, type: string, description: Packages and versions}
    - {name: monitoring, type: string, description: The service's metrics and normal values}
    - {name: usage, type: string, description: How the code calls the packages, required: false}
  outputs:
    - {name: exposures, type: array, items: string, description: The result for each advisory}
    - {name: remedies, type: array, items: string, description: What to do about each}
    - {name: rollout, type: array, items: string, description: Stages for releasing the fixes, required: false}
  criteria:
    - The rollout covers every exposed or possibly exposed package and no other.
    - Target versions are the same in the advisories, the remedies and the rollout.
    - With no exposure there is no rollout.
  recipes: [engineering/advisory-exposure, engineering/rollout-plan]
