- id: support/ticket-triage
  title: Ticket triage
  department: support
  starter: true
  description: Classify a ticket and say what to do next.
  inputs:
    - {name: ticket, type: string, description: The customer's message}
    - {name: plan, type: string, description: Their subscription, required: false}
  outputs:
    - {name: summary, type: string, description: The problem in one sentence}
    - {name: priority, type: string, description: Urgency, enum: [low, normal, high]}
    - {name: next_steps, type: array, items: string, description: What the agent should do, min_items: 1, max_items: 3}
  criteria:
    - The priority follows from facts in the ticket.
    - The summary adds nothing that the customer did not say.
    - Each next step is an action that a support agent can take on this ticket.

- id: support/escalation-brief
  title: Escalation brief
  department: support
  starter: true
  description: Hand an urgent ticket to a specialist team so that they can start without rereading it.
  inputs:
    - {name: ticket, type: string, description: The customer's own words}
    - {name: summary, type: string, description: The problem as the agent understands it}
    - {name: already_tried, type: string, description: Fixes attempted and their results, required: false}
  outputs:
    - {name: brief, type: string, description: The internal note with the request first, max_length: 900}
    - {name: team, type: string, description: Who should take it, enum: [engineering, billing, security, account_management]}
    - {name: missing_facts, type: array, items: string, description: What that team will need and nobody has supplied}
  criteria:
    - The first sentence of the brief says what the receiving team is asked to do.
    - Error messages, account numbers and times are copied exactly.
    - The brief reports a fix as tried only if the input says that it was.
    - Nothing listed as missing is already in the input.

- id: support/first-reply
  title: First reply to a customer
  department: support
  starter: true
  description: Draft the first response to a ticket, asking only for what is needed to move it forward.
  inputs:
    - {name: ticket, type: string, description: What the customer wrote}
    - {name: next_steps, type: array, items: string, description: What the agent intends to do, required: false}
    - {name: customer_name, type: string, description: How to address them, required: false}
  outputs:
    - {name: subject, type: string, description: Subject line naming the problem, max_length: 80}
    - {name: body, type: string, description: The message to send}
    - {name: details_requested, type: array, items: string, description: Each detail that the body asks for, max_items: 3}
  criteria:
    - The opening names the customer's specific problem.
    - The reply promises no refund, fix or date that the input does not support.
    - It asks for nothing that the ticket already gives, and never for a password or full card number.

- id: support/answer-from-docs
  title: Answer from the documentation
  department: support
  starter: true
  description: Answer one product question from supplied documentation, or say that the documentation does not cover it.
  inputs:
    - {name: question, type: string, description: One question from a customer}
    - {name: documentation, type: string, description: The help pages to rely on}
  outputs:
    - {name: answer, type: string, description: The answer in the customer's terms}
    - {name: source_quote, type: string, description: The passage that supports it, required: false}
    - {name: covered, type: boolean, description: Whether the documentation answers the question}
  criteria:
    - The source quote appears word for word in the documentation.
    - When the documentation is silent, covered is false and the answer says so without guessing.
    - Limits or plan restrictions that the documentation attaches to the feature are kept in the answer.

- id: support/bug-report
  title: Bug report from a conversation
  department: support
  starter: true
  description: Turn a support conversation into a report that an engineer can try to reproduce.
  inputs:
    - {name: conversation, type: string, description: The exchange with the customer}
    - {name: environment, type: string, description: Known device and version details, required: false}
  outputs:
    - {name: title, type: string, description: The symptom and where it occurs, max_length: 100}
    - {name: reproduction_steps, type: array, items: string, description: What the customer did in order}
    - {name: expected, type: string, description: What should have happened}
    - {name: actual, type: string, description: What happened}
    - {name: frequency, type: string, description: How often it occurs, enum: [always, sometimes, once, unknown]}
  criteria:
    - Each reproduction step is one action that the conversation mentions.
    - The actual result keeps any error text exactly as reported.
    - A customer's theory about the cause is not presented as fact.
    - The report leaves out the customer's name and contact details.

- id: support/reply-review
  title: Check a reply before sending
  department: support
  starter: true
  description: Find unanswered questions, wrong statements and unsafe promises in an agent's draft, and correct them.
  inputs:
    - {name: ticket, type: string, description: The message being answered}
    - {name: draft, type: string, description: The agent's proposed reply}
    - {name: policy, type: string, description: Rules on what agents may offer, required: false}
  outputs:
    - name: problems
      type: array
      description: Faults in the draft
      fields:
        - {name: detail, type: string, description: What is wrong and where}
        - {name: kind, type: string, description: The sort of fault, enum: [unanswered, incorrect, overpromise, tone]}
    - {name: final_reply, type: string, description: The draft with those faults corrected}
    - {name: changed, type: boolean, description: Whether the draft needed any change}
  criteria:
    - Every customer question that the draft skips is listed as unanswered.
    - An offer that the supplied policy forbids is gone from the final reply.
    - A sound draft comes back unchanged, with no problems listed and changed false.

- id: support/thread-handoff
  title: Shift handoff for a long thread
  department: support
  starter: true
  description: Tell the next agent where a ticket stands and what the customer has been promised.
  inputs:
    - {name: thread, type: string, description: All messages and internal notes in order}
    - {name: current_time, type: string, description: Date and time of the handoff, required: false}
  outputs:
    - {name: current_state, type: string, description: Where things stand after the last message}
    - {name: tried, type: array, items: string, description: Each attempted fix with its result}
    - {name: promises, type: array, items: string, description: Commitments to the customer that are still open}
    - {name: waiting_on, type: string, description: Who must act next, enum: [customer, support, another_team, nobody]}
  criteria:
    - Where later messages correct earlier ones, the current state follows the later.
    - Each open promise keeps its deadline, and is called overdue only if the input shows that the time has passed.
    - The party being waited on matches the last unanswered request in the thread.

- id: support/help-article
  title: Help article from a solved ticket
  department: support
  starter: true
  description: Write a public how-to from a fix that worked, with everything about the one customer removed.
  inputs:
    - {name: problem, type: string, description: The symptom as customers meet it}
    - {name: resolution, type: string, description: What was tried and what solved it}
    - {name: applies_to, type: string, description: Products or versions affected, required: false}
  outputs:
    - {name: title, type: string, description: Worded as a customer would search, max_length: 90}
    - {name: article, type: string, description: Markdown with the symptom and numbered steps}
    - {name: search_terms, type: array, items: string, description: Other words for the same problem, max_items: 6}
  criteria:
    - The steps hold only what worked, and leave out failed attempts.
    - No name, email address or account identifier from the ticket survives.
    - Any step that deletes data or cannot be undone has a warning before it.
    - The article ends with how to tell that the problem is fixed.

- id: support/refund-policy-check
  title: Refund request against policy
  department: support
  description: Lay a refund request beside each condition of the policy so that an agent can decide.
  inputs:
    - {name: request, type: string, description: What the customer asks for and why}
    - {name: policy, type: string, description: The refund terms}
    - {name: order_record, type: string, description: Dates and amounts from the order system, required: false}
  outputs:
    - name: conditions
      type: array
      description: Each policy condition that bears on the request
      fields:
        - {name: condition, type: string, description: The rule}
        - {name: evidence, type: string, description: The fact that bears on it}
        - {name: status, type: string, description: How the facts compare, enum: [met, not_met, unknown]}
    - {name: amount_in_question, type: number, description: The sum at stake if it can be worked out, required: false}
    - {name: agent_note, type: string, description: What to verify before answering}
  criteria:
    - Time limits are counted correctly from the dates supplied.
    - A condition with no evidence either way is unknown.
    - A conflict between the customer's account and the order record is named in the note.

- id: support/sla-clock
  title: Service-level clock
  department: support
  description: Work out how much of a ticket's service-level allowance is used, counting only the hours that the terms count.
  inputs:
    - {name: events, type: string, description: Timestamped status changes ending with the present time}
    - {name: target_minutes, type: integer, description: Minutes allowed, minimum: 1}
    - {name: clock_rules, type: string, description: Business hours and statuses that pause the clock, required: false}
  outputs:
    - {name: counted_periods, type: array, items: string, description: Each span that counts with its minutes}
    - {name: minutes_used, type: integer, description: Total counted time, minimum: 0}
    - {name: minutes_left, type: integer, description: Negative once the target is passed}
    - {name: breached, type: boolean, description: Whether the allowance is exceeded}
  criteria:
    - Paused and out-of-hours time is excluded as the rules say, and with no rules all time counts.
    - The counted periods add up to the minutes used.
    - Minutes left equals the target less minutes used, and breached is true only when that is negative.

- id: support/outage-update
  title: Status page update
  department: support
  description: Turn internal incident notes into a short public update.
  inputs:
    - {name: incident_notes, type: string, description: What responders know so far}
    - {name: next_update_at, type: string, description: When the next post is due, required: false}
  outputs:
    - {name: stage, type: string, description: Where the incident stands, enum: [investigating, identified, monitoring, resolved]}
    - {name: public_message, type: string, description: The post, max_length: 600}
    - {name: workaround, type: string, description: What customers can do meanwhile, required: false}
  criteria:
    - The message describes what customers experience and names no internal host, employee or supplier.
    - The stage claims no more progress than the notes confirm.
    - No recovery time or workaround appears unless the notes give one.

- id: support/known-issue-match
  title: Match a ticket to a known issue
  department: support
  description: Say whether a new ticket is another report of a problem that is already tracked.
  inputs:
    - {name: ticket, type: string, description: The new report}
    - {name: known_issues, type: string, description: Tracked problems with identifiers and symptoms}
  outputs:
    - {name: matched, type: boolean, description: Whether one tracked problem fits}
    - {name: issue_id, type: string, description: The one that fits, required: false}
    - {name: comparison, type: string, description: Symptoms that agree and differ with the closest candidate}
    - {name: confirming_question, type: string, description: One question that would settle a doubtful match, required: false}
  criteria:
    - An identifier is given exactly when matched is true, and comes from the supplied list.
    - A match rests on symptoms and conditions, not on a shared product name alone.
    - A differing platform, version or error code is mentioned in the comparison.

- id: support/survey-comment-coding
  title: Code a satisfaction comment
  department: support
  description: Separate what a survey comment says about the agent from what it says about the product or policy.
  inputs:
    - {name: comment, type: string, description: The free-text response}
    - {name: rating, type: integer, description: Stars given, minimum: 1, maximum: 5, required: false}
  outputs:
    - {name: main_driver, type: string, description: What chiefly shaped the response, enum: [agent, wait_time, product, policy, price, unclear]}
    - {name: sentiment, type: string, description: Tone of the words, enum: [positive, mixed, negative, neutral]}
    - {name: key_quote, type: string, description: The words that show the driver}
    - {name: needs_follow_up, type: boolean, description: Whether someone should contact the customer}
  criteria:
    - The key quote is copied exactly from the comment.
    - Sentiment follows the words, sarcasm included, even where the rating disagrees.
    - Follow-up is true when the comment reports an unsolved problem or an intent to leave.

- id: support/contact-driver-digest
  title: Why customers are writing in
  department: support
  description: Group a period's customer remarks by underlying cause for the product team.
  inputs:
    - {name: remarks, type: array, items: string, description: One ticket summary or comment each}
    - {name: recent_changes, type: string, description: Releases or policy changes in the period, required: false}
  outputs:
    - name: drivers
      type: array
      description: Causes with the most frequent first
      fields:
        - {name: cause, type: string, description: What prompted these contacts}
        - {name: example, type: string, description: One remark from the group}
        - {name: count, type: integer, description: Remarks in the group, minimum: 1}
    - {name: digest, type: string, description: A paragraph for the product team}
    - {name: best_fix, type: string, description: The change that would prevent most contacts, required: false}
  criteria:
    - Every remark is counted once, so that the counts sum to the number supplied.
    - Differently worded remarks with the same cause share a group.
    - A link to a recent change is offered as a possibility unless a remark states it.

- id: support/saved-reply
  title: Saved reply from past answers
  department: support
  description: Merge several agents' answers to the same question into one reusable reply with blanks to fill.
  inputs:
    - {name: past_replies, type: array, items: string, description: Answers that agents have sent, min_items: 1}
    - {name: current_policy, type: string, description: The rule that holds today, required: false}
  outputs:
    - {name: reply_text, type: string, description: The reusable text with blanks in square brackets}
    - {name: blanks, type: array, items: string, description: Each blank that the agent must fill}
    - {name: use_when, type: string, description: When it fits and when it does not}
    - {name: disagreements, type: array, items: string, description: Points on which the past replies conflict}
  criteria:
    - Every customer-specific value becomes a blank, and the list of blanks matches the text.
    - Where past replies conflict, the current policy wins, or the point is left blank if there is none.
    - The text adds no offer that is absent from both the replies and the policy.

- id: support/queue-staffing
  title: Agents needed for a queue
  department: support
  description: Estimate the agents needed for a day's email queue from volume and handling time.
  inputs:
    - {name: expected_tickets, type: integer, description: Tickets forecast for the day, minimum: 0}
    - {name: minutes_per_ticket, type: number, description: Average handling time, minimum: 1}
    - {name: shift_hours, type: number, description: Paid hours in one shift, minimum: 1}
    - {name: shrinkage_percent, type: number, description: Share of a shift lost to breaks and meetings, minimum: 0, maximum: 90, required: false}
  outputs:
    - {name: workload_hours, type: number, description: Total handling time}
    - {name: agents_needed, type: integer, description: Whole agents to schedule, minimum: 0}
    - {name: working, type: string, description: The arithmetic and assumptions}
  criteria:
    - Workload hours equal tickets times minutes per ticket, divided by 60.
    - Agents needed is the workload over one agent's productive hours, rounded up.
    - Missing shrinkage is treated as zero, and the working says that this understates the need.

- id: support/troubleshooting-script
  title: Troubleshooting script
  department: support
  description: Order the checks that an agent should walk a caller through, with what to do after each result.
  inputs:
    - {name: symptom, type: string, description: What the caller sees}
    - {name: product_notes, type: string, description: Known causes and their fixes}
    - {name: already_tried, type: array, items: string, description: Checks that are done, required: false}
  outputs:
    - name: checks
      type: array
      description: Checks in the order to try them
      fields:
        - {name: instruction, type: string, description: What to ask the caller to do}
        - {name: if_it_fails, type: string, description: Where to go next}
        - {name: loses_data, type: boolean, description: Whether it erases anything}
    - {name: escalate_when, type: string, description: The point at which to stop}
    - {name: details_to_collect, type: array, items: string, description: What to record for a specialist}
  criteria:
    - Harmless checks come before any that lose data.
    - No check repeats one that was already tried.
    - Menu names and settings come from the product notes.
