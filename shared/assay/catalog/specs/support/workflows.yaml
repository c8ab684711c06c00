- kind: workflow
  id: support/handle-ticket
  title: Handle a new ticket
  department: support
  starter: true
  description: >-
    Triage a ticket and write the next message. A high-priority ticket gets an internal escalation brief;
    any other gets a first reply to the customer.
  inputs:
    - {name: ticket, type: string, description: The customer's message}
    - {name: plan, type: string, description: Their subscription, required: false}
  outputs:
    - {name: priority, type: string, description: Urgency, enum: [low, normal, high]}
    - {name: message, type: string, description: The escalation brief or the reply}
    - {name: escalated_to, type: string, description: The receiving team if escalated, required: false}
  criteria:
    - The message is an internal brief when the priority is high, and a customer reply otherwise.
    - The message concerns the same problem as the ticket, with identifiers unchanged.
    - A step that triage only proposed is not described as already done.
  recipes: [support/ticket-triage, support/escalation-brief, support/first-reply]
  steps:
    - id: triage
      recipe: support/ticket-triage
      with: {ticket: input.ticket, plan: input.plan}
    - id: escalate
      recipe: support/escalation-brief
      when: "steps.triage.priority == 'high'"
      with: {ticket: input.ticket, summary: steps.triage.summary}
    - id: reply
      recipe: support/first-reply
      otherwise: escalate
      with: {ticket: input.ticket, next_steps: steps.triage.next_steps}
  returns:
    priority: steps.triage.priority
    message: "steps.escalate.brief || steps.reply.body"
    escalated_to: steps.escalate.team

- kind: workflow
  id: support/answer-customer-questions
  title: Answer a list of questions
  department: support
  starter: true
  description: >-
    Answer each of up to three customer questions from the documentation. When the customer also reports
    a problem, triage it so that it is not lost among the questions.
  inputs:
    - {name: message, type: string, description: The customer's whole message}
    - {name: questions, type: array, items: string, description: The product questions in it, max_items: 3}
    - {name: documentation, type: string, description: The help pages to rely on}
    - {name: reports_problem, type: boolean, description: Whether they ticked the box saying that something is broken}
  outputs:
    - {name: answers, type: array, items: string, description: One answer for each question}
    - {name: covered, type: array, items: boolean, description: Whether the documentation covered each}
    - {name: problem_summary, type: string, description: The reported problem if any, required: false}
    - {name: problem_priority, type: string, description: Its urgency, enum: [low, normal, high], required: false}
  criteria:
    - There is one answer for each question, in the order asked.
    - An answer marked as not covered makes no claim about the product.
    - A problem summary and priority are present exactly when a problem was reported.
  recipes: [support/answer-from-docs, support/ticket-triage]
  steps:
    - id: answers
      recipe: support/answer-from-docs
      for_each: input.questions
      max_items: 3
      with: {question: item, documentation: input.documentation}
    - id: triage
      recipe: support/ticket-triage
      when: input.reports_problem
      with: {ticket: input.message}
  returns:
    answers: "steps.answers[*].answer"
    covered: "steps.answers[*].covered"
    problem_summary: steps.triage.summary
    problem_priority: steps.triage.priority

- kind: workflow
  id: support/take-over-thread
  title: Take over a colleague's thread
  department: support
  starter: true
  description: >-
    Work out where a long thread stands. When it is waiting on another team, write them a brief from the
    current state and what was tried; when it is waiting on nobody, turn the fix into a help article.
  inputs:
    - {name: thread, type: string, description: All messages and notes in order}
    - {name: current_time, type: string, description: Date and time now, required: false}
  outputs:
    - {name: current_state, type: string, description: Where the ticket stands}
    - {name: promises, type: array, items: string, description: Open commitments to the customer}
    - {name: brief, type: string, description: The note for the other team, required: false}
    - {name: article, type: string, description: The help article for a solved thread, required: false}
  criteria:
    - A brief and an article are never both produced.
    - Fixes that failed in the thread appear as failed in a brief and not at all in an article.
    - The current state agrees with whichever document was written.
  recipes: [support/thread-handoff, support/escalation-brief, support/help-article]

- kind: workflow
  id: support/route-defect-report
  title: Route a defect report
  department: support
  description: >-
    Compare a ticket with the known issues, and write a bug report only when none matches. Either way,
    draft a first reply and check it against the ticket before it goes out.
  inputs:
    - {name: ticket, type: string, description: The customer's report}
    - {name: known_issues, type: string, description: Tracked problems with identifiers}
    - {name: reply_policy, type: string, description: What agents may promise, required: false}
  outputs:
    - {name: known_issue_id, type: string, description: The matching problem, required: false}
    - {name: new_bug_title, type: string, description: Title of the new report, required: false}
    - {name: reproduction_steps, type: array, items: string, description: Steps for the new report, required: false}
    - {name: reply, type: string, description: The checked reply}
  criteria:
    - The result has either a known issue or a new bug, never both.
    - The reply and the bug report describe the same symptom.
    - The reply gives no fix date that the inputs lack.
  recipes: [support/known-issue-match, support/bug-report, support/first-reply, support/reply-review]

- kind: workflow
  id: support/survey-readout
  title: Satisfaction survey readout
  department: support
  description: >-
    Code each of up to six survey comments, then group their key quotes into a digest of causes for the
    product team.
  inputs:
    - {name: comments, type: array, items: string, description: Free-text survey responses, max_items: 6}
    - {name: recent_changes, type: string, description: What shipped in the period, required: false}
  outputs:
    - {name: sentiments, type: array, items: string, description: The tone of each comment in order}
    - {name: follow_up_quotes, type: array, items: string, description: Key quotes of customers who need contacting}
    - {name: digest, type: string, description: The paragraph for the product team}
  criteria:
    - Every follow-up quote can be found in a supplied comment.
    - The digest does not report praise as a complaint.
    - With no comments, the digest says so and names no cause.
  recipes: [support/survey-comment-coding, support/contact-driver-digest]
