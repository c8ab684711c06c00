- id: engineering/diff-review
  title: Review a diff
  department: engineering
  starter: true
  description: Find defects that a change introduces, each with the input that would expose it.
  inputs:
    - {name: diff, type: string, description: The change in unified diff form}
    - {name: intent, type: string, description: What the author says that it does, required: false}
  outputs:
    - name: findings
      type: array
      description: Defects with the worst first
      max_items: 4
      fields:
        - {name: code, type: string, description: The line at fault}
        - {name: problem, type: string, description: What goes wrong and on which input}
        - {name: severity, type: string, description: How much it matters, enum: [blocking, minor]}
    - {name: needs_changes, type: boolean, description: Whether any finding is blocking}
    - {name: cannot_verify, type: array, items: string, description: Concerns that depend on code outside the diff}
  criteria:
    - Each finding quotes a line of the diff and gives a concrete way for it to fail.
    - A bug that the diff removes is not reported, and neither is a matter of taste.
    - A correct change has no findings, and changes are needed exactly when one is blocking.

- id: engineering/pull-request-description
  title: Pull request description
  department: engineering
  starter: true
  description: Describe a change by its effect on behaviour, for reviewers and for the history.
  inputs:
    - {name: diff, type: string, description: The change}
    - {name: motivation, type: string, description: The ticket or reason, required: false}
    - {name: testing_done, type: string, description: What the author ran, required: false}
  outputs:
    - {name: title, type: string, description: In the imperative, max_length: 72}
    - {name: body, type: string, description: What changes and why and how it was tested}
    - {name: breaking, type: boolean, description: Whether existing callers must change}
  criteria:
    - The body covers every change of behaviour in the diff, including any that the motivation omits.
    - It claims no test run that the input does not report.
    - A removed or renamed public name, or a new required argument, is marked as breaking.

- id: engineering/regression-test
  title: Write a regression test
  department: engineering
  starter: true
  description: Write one test that fails because of a described bug and will pass once it is fixed.
  inputs:
    - {name: code, type: string, description: The code or diff with the bug}
    - {name: bug, type: string, description: What goes wrong}
    - {name: framework, type: string, description: The test framework in use, required: false}
  outputs:
    - {name: test_code, type: string, description: The test with its imports}
    - {name: fails_because, type: string, description: What the present code returns or raises}
    - {name: assumptions, type: array, items: string, description: Module paths or fixtures that were guessed}
  criteria:
    - The test asserts the correct behaviour with a literal expected value, so that the present code fails it.
    - It calls the supplied code by its real signature and does not mock the part under test.
    - It depends on no network, real clock or unseeded randomness.

- id: engineering/build-failure-diagnosis
  title: Diagnose a failed build
  department: engineering
  starter: true
  description: Find the first real error in a CI log and say whether the change is to blame.
  inputs:
    - {name: log, type: string, description: Output of the failed job}
    - {name: recent_change, type: string, description: The diff being built, required: false}
  outputs:
    - {name: first_error, type: string, description: The log line where it went wrong}
    - {name: cause, type: string, description: The sort of failure, enum: [code, test, dependency, infrastructure, unknown]}
    - {name: explanation, type: string, description: How that line leads to the failure}
    - {name: rerun_may_help, type: boolean, description: Whether the failure looks transient}
  criteria:
    - The first error is copied from the log and is not a warning or the closing exit status.
    - A compile error or a deterministic assertion is never put down to bad luck.
    - A log that is cut off before the error gives an unknown cause.

- id: engineering/incident-timeline
  title: Incident timeline from chat
  department: engineering
  starter: true
  description: Reduce an incident channel to the events that mattered and the time to recover.
  inputs:
    - {name: channel_log, type: string, description: Timestamped messages from responders}
    - {name: alerts, type: string, description: Alert and deployment records, required: false}
  outputs:
    - {name: timeline, type: array, items: string, description: Each event with its time and zone}
    - {name: impact, type: string, description: What users experienced}
    - {name: minutes_to_recover, type: integer, description: From first impact to recovery if both are known, minimum: 0, required: false}
    - {name: resolved, type: boolean, description: Whether the log confirms recovery}
  criteria:
    - Events from both sources are merged in order, in one time zone.
    - Recovery time runs from when the impact began, not from when someone noticed.
    - Theories that were abandoned are marked as such, and a deployed fix alone does not count as recovery.

- id: engineering/postmortem
  title: Blameless postmortem
  department: engineering
  starter: true
  description: Explain why an incident was possible and why it lasted, and propose follow-up work.
  inputs:
    - {name: timeline, type: array, items: string, description: What happened in order}
    - {name: impact, type: string, description: The effect on users}
    - {name: investigation_notes, type: string, description: What was learned afterwards, required: false}
  outputs:
    - {name: summary, type: string, description: The incident in a paragraph}
    - {name: contributing_factors, type: array, items: string, description: Conditions that allowed or prolonged it}
    - name: follow_ups
      type: array
      description: Work to schedule
      max_items: 4
      fields:
        - {name: task, type: string, description: A change with a clear finish}
        - {name: aim, type: string, description: What it improves, enum: [prevent, detect, mitigate]}
  criteria:
    - The trigger is distinguished from the conditions that let it do harm.
    - People appear by role, and no factor is a person's carelessness.
    - Each follow-up answers a listed factor, and a long delay before detection gets one of its own.

- id: engineering/ticket-from-request
  title: Ticket with acceptance tests
  department: engineering
  starter: true
  description: Turn a loose request into a ticket that says when the work is done.
  inputs:
    - {name: request, type: string, description: What someone asked for}
    - {name: system_context, type: string, description: How things work today, required: false}
  outputs:
    - {name: title, type: string, description: The outcome wanted, max_length: 80}
    - {name: acceptance_tests, type: array, items: string, description: Each as given and when and then, min_items: 1}
    - {name: open_questions, type: array, items: string, description: Decisions that the requester must make}
    - {name: ready, type: boolean, description: Whether work can start without those answers}
  criteria:
    - Each acceptance test has an observable result, and at least one covers an error or empty case.
    - A vague word such as fast becomes a question, not an invented threshold.
    - The ticket adds no feature that was not requested.

- id: engineering/release-notes
  title: Release notes and version
  department: engineering
  starter: true
  description: Write notes for users from merged changes, and choose the next semantic version.
  inputs:
    - {name: changes, type: array, items: string, description: Commit messages or pull request descriptions}
    - {name: current_version, type: string, description: The last version released}
  outputs:
    - {name: next_version, type: string, description: The version to release}
    - {name: notes, type: string, description: Markdown with breaking changes first}
    - {name: omitted, type: array, items: string, description: Changes that users will not notice}
  criteria:
    - From 1.0 on, a breaking change raises the major version, a feature the minor and a fix the patch, and no changes leaves it alone.
    - Every breaking change says what a user must do.
    - Refactoring, test changes and a change reverted in the same release are omitted.

- id: engineering/sql-from-question
  title: SQL from a question
  department: engineering
  description: Write a read-only query that answers a question against a given schema.
  inputs:
    - {name: question, type: string, description: What someone wants to know}
    - {name: table_definitions, type: string, description: Tables with their columns and keys}
    - {name: dialect, type: string, description: The database, enum: [postgresql, mysql, sqlite], required: false}
  outputs:
    - {name: query, type: string, description: One SELECT statement if the schema can answer, required: false}
    - {name: row_meaning, type: string, description: What one result row stands for or why there is no query}
    - {name: interpretations, type: array, items: string, description: How ambiguous words were read}
  criteria:
    - The query uses only supplied tables and columns and modifies nothing.
    - A one-to-many join does not inflate a sum or a count.
    - Nulls and the ends of date ranges are handled as the question implies.

- id: engineering/migration-risk
  title: Check a schema migration
  department: engineering
  description: Look for locks, data loss and breakage of running code in a database migration.
  inputs:
    - {name: migration, type: string, description: The statements with the database and its version}
    - {name: table_usage, type: string, description: Row counts and traffic and the code that reads them, required: false}
  outputs:
    - {name: hazards, type: array, items: string, description: Each risky statement and what it would do}
    - {name: safe_online, type: boolean, description: Whether it can run as written under traffic}
    - {name: reversible, type: boolean, description: Whether it can be undone without losing data}
    - {name: safer_sequence, type: array, items: string, description: Steps that reach the same schema}
  criteria:
    - Dropping or renaming a column that deployed code uses is not safe online.
    - Dropped data and narrowed types are not called reversible.
    - The safer sequence ends at the intended schema and backfills before it enforces a constraint.

- id: engineering/rollout-plan
  title: Staged rollout plan
  department: engineering
  description: Plan how a change reaches production in stages, with a signal to stop at each.
  inputs:
    - {name: change, type: string, description: What is being released and any required order}
    - {name: monitoring, type: string, description: Metrics available and their normal values}
    - {name: known_hazards, type: array, items: string, description: Risks already identified, required: false}
  outputs:
    - name: stages
      type: array
      description: In order
      fields:
        - {name: action, type: string, description: What is released and to whom}
        - {name: stop_if, type: string, description: A metric and threshold}
        - {name: watch_minutes, type: integer, description: How long to observe, minimum: 1}
    - {name: rollback, type: string, description: How to go back}
    - {name: point_of_no_return, type: string, description: The stage after which rollback fails, required: false}
  criteria:
    - Stop signals use the supplied metrics, with thresholds outside their normal range.
    - Each known hazard is watched for or avoided at some stage.
    - An irreversible step comes as late as it can and is named as the point of no return.

- id: engineering/api-compatibility
  title: API compatibility check
  department: engineering
  description: Compare two versions of an interface from the point of view of an existing client.
  inputs:
    - {name: old_interface, type: string, description: The published definition}
    - {name: new_interface, type: string, description: The proposed one}
    - {name: compatibility_policy, type: string, description: What clients have been told to tolerate, required: false}
  outputs:
    - {name: breaking_changes, type: array, items: string, description: Each with a call that would stop working}
    - {name: safe_changes, type: array, items: string, description: Differences that old clients survive}
    - {name: compatible_alternative, type: string, description: A way to get the same result without breaking, required: false}
  criteria:
    - Every difference between the definitions appears in one of the two lists.
    - Direction is respected, so that a new required request field breaks clients and a new response field does not.
    - Changed defaults, units and enum values are considered as well as names.

- id: engineering/advisory-exposure
  title: Exposure to a dependency advisory
  department: engineering
  description: Check a published vulnerability against the version installed and the way that it is used.
  inputs:
    - {name: advisory, type: string, description: The package with affected versions and conditions}
    - {name: installed, type: string, description: Packages and versions from the lock file}
    - {name: usage, type: string, description: How the code calls them, required: false}
  outputs:
    - {name: exposure, type: string, description: The result, enum: [exposed, possibly_exposed, conditions_not_met, version_not_affected]}
    - {name: reasoning, type: string, description: The version comparison and the conditions}
    - {name: remedy, type: string, description: The package and the upgrade or mitigation or that none is needed}
  criteria:
    - Versions are compared numerically, with the range's bounds respected.
    - An affected version whose usage is unknown is possibly exposed.
    - Any fixed version or mitigation named comes from the advisory.

- id: engineering/decision-record
  title: Architecture decision record
  department: engineering
  description: Record from a design discussion what was chosen, what was not, and the price of the choice.
  inputs:
    - {name: discussion, type: string, description: The thread or meeting notes}
    - {name: earlier_decisions, type: string, description: Records that it may replace, required: false}
  outputs:
    - {name: status, type: string, description: Whether the team agreed, enum: [accepted, proposed]}
    - {name: decision, type: string, description: The choice and the constraints behind it}
    - {name: alternatives, type: array, items: string, description: Each option set aside and why}
    - {name: consequences, type: array, items: string, description: What becomes easier and harder}
    - {name: supersedes, type: string, description: The earlier record that it replaces, required: false}
  criteria:
    - A discussion that ends without agreement is recorded as proposed.
    - Alternatives and reasons are those that participants raised.
    - Downsides acknowledged in the discussion appear among the consequences.

- id: engineering/alert-runbook
  title: Runbook for an alert
  department: engineering
  description: Write the page that an on-call engineer who does not know the service opens when an alert fires.
  inputs:
    - {name: alert_rule, type: string, description: The condition that fires it}
    - {name: service_notes, type: string, description: Dependencies and commands and past causes}
    - {name: escalation_contacts, type: string, description: Teams to call, required: false}
  outputs:
    - {name: meaning, type: string, description: What users are probably experiencing}
    - {name: diagnosis, type: array, items: string, description: Read-only checks with how to read each result}
    - name: mitigations
      type: array
      description: Ways to stop the harm
      fields:
        - {name: when_seen, type: string, description: The finding that calls for it}
        - {name: action, type: string, description: What to do and how to confirm that it worked}
        - {name: disruptive, type: boolean, description: Whether it drops traffic or data}
    - {name: escalation, type: string, description: When to wake someone else}
  criteria:
    - The meaning reads the rule's threshold and duration correctly.
    - Commands and dashboard names come from the notes or are marked as placeholders.
    - No diagnosis step changes the system, and every mitigation is tied to a finding.

- id: engineering/error-budget
  title: Error budget remaining
  department: engineering
  description: Work out how much of an availability objective's budget is spent.
  inputs:
    - {name: objective_percent, type: number, description: Share of requests that must succeed, minimum: 50, maximum: 99.999}
    - {name: total_requests, type: integer, description: Requests in the window, minimum: 1}
    - {name: failed_requests, type: integer, description: Those that failed, minimum: 0}
    - {name: budget_policy, type: string, description: What the team does at each level of spend, required: false}
  outputs:
    - {name: allowed_failures, type: number, description: The whole budget in requests}
    - {name: spent_percent, type: number, description: Share of it used which may pass 100, minimum: 0}
    - {name: objective_met, type: boolean, description: Whether failures are within the budget}
    - {name: policy_action, type: string, description: What the policy calls for now, required: false}
  criteria:
    - Allowed failures equal the total times the share that the objective leaves over.
    - The spend is failures over allowed failures, not over all requests.
    - The action is the policy's own for that spend, and is null with no policy.

- id: engineering/design-threat-review
  title: Threats to a design
  department: engineering
  description: Walk a design's trust boundaries and list the defences that it lacks, before it is built.
  inputs:
    - {name: design, type: string, description: Components and data flows and users}
    - {name: existing_controls, type: array, items: string, description: Protections already in place, required: false}
  outputs:
    - {name: trust_boundaries, type: array, items: string, description: Where data passes between levels of trust}
    - name: threats
      type: array
      description: The most serious first
      max_items: 5
      fields:
        - {name: scenario, type: string, description: Who could do what through which flow}
        - {name: defence, type: string, description: The change to the design}
        - {name: harms, type: string, description: What is at stake, enum: [confidentiality, integrity, availability]}
    - {name: unstated, type: array, items: string, description: Security properties that the design does not mention}
  criteria:
    - Each threat names a component or flow in this design.
    - No defence repeats an existing control without saying why that control falls short.
    - Scenarios describe the weakness and hold no exploit code.
