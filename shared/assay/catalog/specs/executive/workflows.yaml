- kind: workflow
  id: executive/weekly-leadership-prep
  title: Prepare the weekly leadership meeting
  department: executive
  starter: true
  description: >-
    Read each of up to five team updates for what it really shows. Build the meeting's agenda from those
    signals and from what the teams ask of leadership.
  inputs:
    - {name: updates, type: array, items: string, description: One report from each team, max_items: 5}
    - {name: minutes_available, type: integer, description: Length of the meeting, minimum: 15}
    - {name: previous_commitments, type: string, description: What the teams promised last time, required: false}
  outputs:
    - {name: statuses, type: array, items: string, description: Each team's status in order}
    - {name: agenda, type: array, items: string, description: Questions for the meeting}
    - {name: read_only, type: array, items: string, description: What needs no discussion}
    - {name: deferred, type: array, items: string, description: What did not fit}
  criteria:
    - A team that is off track, or that asks for a decision, is not filed under read only.
    - Problems stay attached to the team that reported them.
    - No agenda item lacks a source in the updates.
  recipes: [executive/team-update-signal, executive/leadership-agenda]
  steps:
    - id: read
      recipe: executive/team-update-signal
      for_each: input.updates
      max_items: 5
      with: {update: item, previous_commitments: input.previous_commitments}
    - id: plan
      recipe: executive/leadership-agenda
      with:
        topics: "steps.read[*].join(' | ', [status, signal, ask || 'No request'])"
        minutes_available: input.minutes_available
  returns:
    statuses: "steps.read[*].status"
    agenda: "steps.plan.agenda[*].question"
    read_only: steps.plan.read_only
    deferred: steps.plan.deferred

- kind: workflow
  id: executive/stress-test-a-decision
  title: Stress-test a decision
  department: executive
  starter: true
  description: >-
    Write a decision memo. When the favoured option would be hard to reverse, run a pre-mortem on it;
    otherwise draft the brief that hands it to an owner, ready for when the leader agrees.
  inputs:
    - {name: question, type: string, description: What must be decided}
    - {name: options, type: string, description: The alternatives}
    - {name: owner, type: string, description: Who would carry it out}
    - {name: constraints, type: string, description: Hard limits, required: false}
  outputs:
    - {name: recommendation, type: string, description: The favoured option}
    - {name: trade_offs, type: array, items: string, description: Gains and costs of each}
    - {name: next_step, type: string, description: The test to run first or the note to the owner}
    - {name: failure_stories, type: array, items: string, description: How a lasting choice could fail, required: false}
  criteria:
    - The next step and any failure stories concern the recommended option, not a rejected one.
    - A choice that is hard to reverse leads to a test and is not handed off.
    - The next step stays within the constraints.
  recipes: [executive/decision-memo, executive/pre-mortem, executive/delegation-brief]
  steps:
    - id: memo
      recipe: executive/decision-memo
      with: {question: input.question, options: input.options, constraints: input.constraints}
    - id: challenge
      recipe: executive/pre-mortem
      when: steps.memo.hard_to_reverse
      with: {plan: steps.memo.recommendation, context: input.options}
    - id: hand_off
      recipe: executive/delegation-brief
      otherwise: challenge
      with: {task: steps.memo.recommendation, owner: input.owner, background: input.constraints}
  returns:
    recommendation: steps.memo.recommendation
    trade_offs: steps.memo.trade_offs
    next_step: "steps.challenge.cheapest_test || steps.hand_off.message"
    failure_stories: "steps.challenge.failure_stories[*].story"

- kind: workflow
  id: executive/meeting-follow-through
  title: Follow through on a meeting
  department: executive
  starter: true
  description: >-
    Record a meeting's decisions and write a brief for each action, up to five. When the leader wants the
    company told and something was decided, draft the announcement too.
  inputs:
    - {name: transcript, type: string, description: The meeting}
    - {name: announce, type: boolean, description: Whether staff should be told}
    - {name: confidential, type: string, description: What cannot be shared with staff, required: false}
  outputs:
    - {name: decisions, type: array, items: string, description: What was settled}
    - {name: briefs, type: array, items: string, description: A note for each action's owner}
    - {name: announcement, type: string, description: The message to staff, required: false}
  criteria:
    - Each brief keeps the owner and deadline that the meeting gave.
    - The announcement presents nothing as decided that the meeting left open.
    - Confidential matters may be in the decisions and are never in the announcement.
  recipes: [executive/meeting-decisions, executive/delegation-brief, executive/all-staff-announcement]

- kind: workflow
  id: executive/report-to-investors
  title: Report the quarter to investors
  department: executive
  description: >-
    Score the quarter's goals, write the investor letter from that scorecard, and rehearse the questions
    that investors will ask about the letter.
  inputs:
    - name: goals
      type: array
      description: The company's measures
      min_items: 1
      fields:
        - {name: measure, type: string, description: Its name and unit}
        - {name: baseline, type: number, description: Value at the start}
        - {name: target, type: number, description: Value wanted at the end}
        - {name: current, type: number, description: Value now}
    - {name: percent_elapsed, type: number, description: Share of the quarter gone, minimum: 0, maximum: 100}
    - {name: developments, type: string, description: Wins and setbacks}
    - {name: cash_position, type: string, description: Cash and burn, required: false}
  outputs:
    - {name: behind, type: array, items: string, description: Measures that trail}
    - {name: letter, type: string, description: The update}
    - {name: questions, type: array, items: string, description: What investors will ask}
    - {name: answers, type: array, items: string, description: A reply to each}
  criteria:
    - Every measure that is behind is acknowledged in the letter.
    - A percentage of progress is not restated as a growth rate.
    - The answers agree with the letter's figures.
  recipes: [executive/quarter-scorecard, executive/investor-update, executive/hard-questions]

- kind: workflow
  id: executive/weigh-runway-options
  title: Weigh ways to extend runway
  department: executive
  description: >-
    Calculate the runway under each of up to four scenarios. When there are at least two to compare, set
    them out in a decision memo for the leadership to decide on.
  inputs:
    - {name: cash, type: number, description: Cash today, minimum: 0}
    - {name: monthly_burn, type: number, description: Net cash spent each month, minimum: 1}
    - {name: scenarios, type: array, items: string, description: Changes under consideration, max_items: 4}
    - {name: constraints, type: string, description: Runway needed and what must be protected, required: false}
  outputs:
    - {name: scenario_results, type: array, items: string, description: The working for each}
    - {name: trade_offs, type: array, items: string, description: What each gains and gives up, required: false}
    - {name: recommendation, type: string, description: The option that the memo favours, required: false}
  criteria:
    - All scenarios start from the same cash and burn.
    - Months of runway in the memo are those calculated for the same scenario.
    - Fewer than two scenarios yield no recommendation.
  recipes: [executive/runway-scenario, executive/decision-memo]
