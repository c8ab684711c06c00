- id: executive/meeting-decisions
  title: Decisions from a leadership meeting
  department: executive
  starter: true
  description: Separate what a meeting decided from what it only discussed.
  inputs:
    - {name: transcript, type: string, description: The meeting or notes of it}
    - {name: agenda, type: string, description: What it was meant to cover, required: false}
  outputs:
    - {name: decisions, type: array, items: string, description: What was settled and why}
    - name: actions
      type: array
      description: The main tasks assigned
      max_items: 5
      fields:
        - {name: task, type: string, description: What is to be done and by when}
        - {name: owner, type: string, description: A name or the word unassigned}
    - {name: unresolved, type: array, items: string, description: Topics deferred or never reached}
  criteria:
    - A decision reversed later in the meeting is recorded only in its final form.
    - An owner is named only when someone took or was given the task.
    - Agenda items with no outcome are listed as unresolved.

- id: executive/delegation-brief
  title: Delegation brief
  department: executive
  starter: true
  description: Hand over a task by its outcome, with the limits of the owner's authority made plain.
  inputs:
    - {name: task, type: string, description: What the leader wants done}
    - {name: owner, type: string, description: Who will do it}
    - {name: background, type: string, description: Decisions and limits behind it, required: false}
  outputs:
    - {name: message, type: string, description: The note to the owner, max_length: 900}
    - {name: done_when, type: string, description: The observable result}
    - {name: leader_to_clarify, type: array, items: string, description: What the leader has not yet specified}
  criteria:
    - The message states the result wanted and any reason given, and leaves the method to the owner.
    - A missing owner, deadline or spending limit is raised with the leader and not made up.
    - Background that has no bearing on this task is left out.

- id: executive/team-update-signal
  title: Read between the lines of an update
  department: executive
  starter: true
  description: Compare a team's status report with its own facts and with what it said last time.
  inputs:
    - {name: update, type: string, description: This period's report}
    - {name: previous_commitments, type: string, description: What was promised before, required: false}
  outputs:
    - {name: status, type: string, description: What the facts indicate, enum: [on_track, at_risk, off_track, no_evidence]}
    - {name: signal, type: string, description: The team by name and the one thing to know, max_length: 350}
    - {name: quiet_changes, type: array, items: string, description: Dates or scope that moved without comment}
    - {name: ask, type: string, description: What the team needs from leadership, required: false}
  criteria:
    - The status follows results and dates, even when the team labels itself green.
    - A report of activity with no results is rated as no evidence.
    - A quiet change shows both the earlier and the present commitment.

- id: executive/leadership-agenda
  title: Leadership meeting agenda
  department: executive
  starter: true
  description: Spend a meeting's time on what needs the group, and move the rest to reading.
  inputs:
    - {name: topics, type: array, items: string, description: Candidates for discussion}
    - {name: minutes_available, type: integer, description: Length of the meeting, minimum: 15}
    - {name: priorities, type: string, description: What matters most this quarter, required: false}
  outputs:
    - name: agenda
      type: array
      description: Items in order
      fields:
        - {name: question, type: string, description: What the group must answer}
        - {name: minutes, type: integer, description: Time allowed, minimum: 1}
    - {name: read_only, type: array, items: string, description: Topics that need no discussion}
    - {name: deferred, type: array, items: string, description: Topics that did not fit and why they can wait}
  criteria:
    - Every topic lands in exactly one of the three lists, and the agenda fits the time.
    - Decisions with a deadline come first, and plain good news is read only.
    - Each agenda item is a question that the meeting can close.

- id: executive/decision-memo
  title: One-page decision memo
  department: executive
  starter: true
  description: Set out a choice between options for the leader who has to make it.
  inputs:
    - {name: question, type: string, description: What must be decided}
    - {name: options, type: string, description: The alternatives and what is known of each}
    - {name: constraints, type: string, description: Hard limits and what matters most, required: false}
  outputs:
    - {name: recommendation, type: string, description: The option favoured and the deciding reason}
    - {name: trade_offs, type: array, items: string, description: What each option gains and gives up}
    - {name: would_change_if, type: string, description: The fact that would reverse the recommendation}
    - {name: hard_to_reverse, type: boolean, description: Whether the favoured option would be costly to undo}
  criteria:
    - The recommendation breaks no hard limit, or says that no option meets them all.
    - Every option is weighed on the same considerations, and the favoured one has a stated cost.
    - Money already spent is not a reason for any option.

- id: executive/pre-mortem
  title: Pre-mortem
  department: executive
  starter: true
  description: Suppose that a plan has failed a year from now, and work out the likeliest reasons.
  inputs:
    - {name: plan, type: string, description: What is about to be done}
    - {name: context, type: string, description: The company's situation and track record, required: false}
  outputs:
    - name: failure_stories
      type: array
      description: Distinct ways that it fails
      min_items: 2
      max_items: 4
      fields:
        - {name: story, type: string, description: The assumption that broke and what followed}
        - {name: early_sign, type: string, description: What would be visible first}
        - {name: origin, type: string, description: Where it starts, enum: [customers, competitors, execution, funding, outside_events]}
    - {name: cheapest_test, type: string, description: A way to test the shakiest assumption before committing}
    - {name: stop_rule, type: string, description: A result and a date at which to stop}
  criteria:
    - Each story turns on a detail of this plan and could not be told of any plan.
    - Early signs can be observed while there is still time to change course.
    - The test costs far less than the plan, and the stop rule is measurable.

- id: executive/all-staff-announcement
  title: Announce a decision to staff
  department: executive
  starter: true
  description: Tell the company about a decision, why it was made and what it means for them.
  inputs:
    - {name: decision, type: string, description: What was decided and why}
    - {name: effects, type: string, description: Who is affected and when, required: false}
    - {name: confidential, type: string, description: What cannot be shared yet, required: false}
  outputs:
    - {name: message, type: string, description: The announcement in the leader's voice}
    - {name: tell_first, type: array, items: string, description: Groups who should hear in person beforehand}
    - {name: not_yet_known, type: array, items: string, description: Open points that the message admits}
  criteria:
    - The decision is in the first two sentences, without euphemism.
    - Confidential matters are neither revealed nor falsely denied.
    - No reassurance about jobs or future changes goes beyond the input.

- id: executive/hard-questions
  title: Rehearse the hard questions
  department: executive
  starter: true
  description: Predict what a sceptical audience will ask about a statement, and draft answers from the facts.
  inputs:
    - {name: statement, type: string, description: What the leader will say or send}
    - {name: audience, type: string, description: Who will be asking}
    - {name: backup_facts, type: string, description: Further facts that may be shared, required: false}
  outputs:
    - name: questions
      type: array
      description: The hardest first
      min_items: 2
      max_items: 5
      fields:
        - {name: question, type: string, description: As the audience would put it}
        - {name: answer, type: string, description: A direct reply}
        - {name: answerable, type: boolean, description: Whether the supplied facts answer it}
    - {name: weakest_line, type: string, description: The sentence most likely to be challenged}
    - {name: homework, type: array, items: string, description: Facts to get beforehand}
  criteria:
    - Questions reflect this audience's stake and press on what the statement avoids.
    - A question that the facts cannot answer gets an honest admission and an item of homework.
    - The weakest line is quoted exactly from the statement.

- id: executive/key-result-critique
  title: Critique a set of key results
  department: executive
  description: Check whether a team's key results would show that its objective had been reached.
  inputs:
    - {name: objective, type: string, description: What the team wants to achieve}
    - {name: key_results, type: array, items: string, description: How it proposes to measure that, min_items: 1}
    - {name: baselines, type: string, description: Current values, required: false}
  outputs:
    - name: reviews
      type: array
      description: One for each key result
      fields:
        - {name: rewrite, type: string, description: The key result as it should read}
        - {name: fault, type: string, description: What was wrong, enum: [none, task_not_outcome, unmeasurable, no_baseline, unrelated]}
    - {name: gaming_risk, type: string, description: How the numbers could be hit while the objective is missed}
    - {name: counter_metric, type: string, description: A measure that would expose that}
  criteria:
    - A deliverable such as a launch is marked as a task and rewritten as its intended effect.
    - Rewrites use supplied baselines and leave a bracketed blank for an unknown number.
    - A sound key result is kept as written.

- id: executive/quarter-scorecard
  title: Progress against the quarter's targets
  department: executive
  description: Measure how far each goal has moved from baseline to target, against the time gone.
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
  outputs:
    - {name: progress, type: array, items: string, description: Each measure with the share of the distance covered}
    - {name: behind, type: array, items: string, description: Measures whose progress trails the time gone}
    - {name: summary, type: string, description: The position in a paragraph with figures}
  criteria:
    - Progress is the move from baseline over the distance to target, which also holds where lower is better.
    - A measure that has gone backwards shows negative progress, and one with no distance to go is reported as held or not.
    - The summary mentions every measure that is behind and invents no cause.

- id: executive/investor-update
  title: Investor update
  department: executive
  description: Write the regular letter to investors, with the bad news as easy to find as the good.
  inputs:
    - {name: results, type: string, description: The period's figures against plan}
    - {name: developments, type: string, description: Wins and setbacks}
    - {name: cash_position, type: string, description: Cash and burn and runway, required: false}
    - {name: help_wanted, type: array, items: string, description: Introductions or advice needed, required: false}
  outputs:
    - {name: subject, type: string, description: Subject line, max_length: 80}
    - {name: letter, type: string, description: The update, max_length: 2500}
    - {name: figures_to_add, type: array, items: string, description: Numbers that investors will miss}
  criteria:
    - The largest miss or setback is in the opening paragraph.
    - Pipeline, bookings and revenue keep their own names and are not added together.
    - No forecast or request is added beyond those supplied.

- id: executive/runway-scenario
  title: Runway under a scenario
  department: executive
  description: Show how one change in spending or income moves the month in which cash runs out. The choice stays with the leadership.
  inputs:
    - {name: cash, type: number, description: Cash today, minimum: 0}
    - {name: monthly_burn, type: number, description: Net cash spent each month, minimum: 1}
    - {name: scenario, type: string, description: The change with its amount and start and any one-time cost}
  outputs:
    - {name: base_months, type: number, description: Runway with no change}
    - {name: scenario_months, type: number, description: Runway with it or null if cash never runs out, required: false}
    - {name: explanation, type: string, description: The scenario by name with its working and result}
  criteria:
    - Base runway is cash over monthly burn.
    - The new burn applies only from its start month, and one-time amounts count once.
    - An amount that the scenario leaves vague is stated as an assumption, and no course is recommended.

- id: executive/board-paper-briefing
  title: Director's briefing on a board paper
  department: executive
  description: Tell a busy director what a long paper asks of them and what lies deep inside it.
  inputs:
    - {name: paper, type: string, description: The paper with its appendices}
    - {name: reader_concerns, type: string, description: What this director watches, required: false}
  outputs:
    - {name: purpose, type: string, description: Why it is before the board, enum: [for_decision, for_discussion, for_information]}
    - {name: briefing, type: string, description: The request and its cost and grounds, max_length: 800}
    - {name: buried_points, type: array, items: string, description: Material facts missing from the paper's own summary}
    - {name: questions_for_management, type: array, items: string, description: What to ask, max_items: 3}
  criteria:
    - A paper that seeks any approval is for decision, whatever its cover says.
    - Each buried point says where in the paper it is, and figures that disagree are pointed out.
    - No question is already answered in the paper.

- id: executive/initiative-portfolio
  title: Fit initiatives to capacity
  department: executive
  description: Propose which initiatives fit the people available, and make plain what would not be done.
  inputs:
    - {name: initiatives, type: string, description: Candidates with effort and benefit and dependencies}
    - {name: capacity, type: number, description: Person-months available, minimum: 0}
    - {name: strategy, type: string, description: What the company is trying to achieve}
  outputs:
    - {name: proposed, type: array, items: string, description: Initiatives to staff with their effort and reason}
    - {name: not_now, type: array, items: string, description: The rest with what waiting costs}
    - {name: capacity_used, type: number, description: Person-months committed, minimum: 0}
    - {name: closest_call, type: string, description: The swap most worth debating, required: false}
  criteria:
    - Capacity used is the sum of the proposed efforts and does not exceed what is available.
    - Mandatory work comes first, and nothing is proposed without its prerequisites.
    - Reasons refer to the stated strategy, not to the sponsor's rank.

- id: executive/calendar-audit
  title: Calendar against priorities
  department: executive
  description: Show a leader where a week went compared with what they say matters.
  inputs:
    - {name: calendar, type: string, description: The week's events with their lengths}
    - {name: priorities, type: array, items: string, description: What they mean to spend time on, min_items: 1}
  outputs:
    - name: time_spent
      type: array
      description: One row for each priority and one for everything else
      fields:
        - {name: priority, type: string, description: Its name}
        - {name: hours, type: number, description: Time given to it, minimum: 0}
    - {name: could_release, type: array, items: string, description: Meetings to delegate or shorten with the hours freed}
    - {name: unclear_events, type: array, items: string, description: Entries whose purpose cannot be told}
  criteria:
    - Recurring events count each time, and the hours add up to the working time on the calendar.
    - A priority that got no time is shown with zero hours.
    - Personal and medical appointments are neither counted nor offered for release.

- id: executive/market-sizing
  title: Bottom-up market size
  department: executive
  description: Build a range for a market's yearly value from supplied counts and prices.
  inputs:
    - {name: market, type: string, description: Who would buy what and where}
    - {name: data_points, type: array, items: string, description: Known figures with their sources, min_items: 1}
  outputs:
    - {name: calculation, type: array, items: string, description: Each factor with its source or marked as assumed}
    - {name: low_estimate, type: number, description: Yearly value on cautious figures, minimum: 0}
    - {name: high_estimate, type: number, description: Yearly value on generous figures, minimum: 0}
    - {name: biggest_unknown, type: string, description: The factor that widens the range most}
  criteria:
    - Both estimates can be reproduced from the calculation, in consistent units.
    - Buyers outside the stated segment or region are filtered out.
    - Conflicting data points widen the range, and no outside figure is presented as sourced.

- id: executive/counterpart-briefing
  title: Briefing before an outside meeting
  department: executive
  description: Prepare a leader in two minutes for a meeting with a partner, major customer or official.
  inputs:
    - {name: relationship_notes, type: string, description: History with this person and organisation}
    - {name: goal, type: string, description: What we want from the meeting}
    - {name: limits, type: string, description: What must not be offered or disclosed, required: false}
  outputs:
    - {name: situation, type: string, description: Who they are and where things stand, max_length: 500}
    - {name: their_likely_asks, type: array, items: string, description: What they may want and the sign of it}
    - {name: talking_points, type: array, items: string, description: What to say, max_items: 3}
    - {name: sensitivities, type: array, items: string, description: Unkept promises and subjects to avoid}
  criteria:
    - One talking point makes the request that the goal calls for.
    - Anything that we promised and have not delivered is among the sensitivities.
    - No talking point crosses a limit, and guesses about their aims are worded as guesses.
