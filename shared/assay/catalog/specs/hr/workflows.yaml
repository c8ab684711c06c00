- kind: workflow
  id: hr/open-a-role
  title: Open a role
  department: hr
  starter: true
  description: >-
    Turn a manager's intake notes into requirements and a job posting. Write one structured interview
    question for each essential skill, up to five, so that candidates are assessed on what was advertised.
  inputs:
    - {name: intake_notes, type: string, description: What the manager wants}
    - {name: terms, type: string, description: Pay range with location and benefits, required: false}
  outputs:
    - {name: essentials, type: array, items: string, description: The skills required}
    - {name: posting, type: string, description: The advertisement}
    - {name: interview_questions, type: array, items: string, description: One for each essential}
    - {name: challenge_with_manager, type: array, items: string, description: Wishes that were left out}
  criteria:
    - The posting and the interview questions cover the same essentials.
    - A wish that was challenged appears in neither the posting nor the questions.
    - Supplied pay and location reach the posting unchanged.
  recipes: [hr/role-requirements, hr/job-posting, hr/interview-question]
  steps:
    - id: role
      recipe: hr/role-requirements
      with: {intake_notes: input.intake_notes}
    - id: advert
      recipe: hr/job-posting
      with: {role_summary: steps.role.role_summary, essentials: steps.role.essentials, terms: input.terms}
    - id: questions
      recipe: hr/interview-question
      for_each: steps.role.essentials
      max_items: 5
      with: {skill: item, role_summary: steps.role.role_summary}
  returns:
    essentials: steps.role.essentials
    posting: steps.advert.posting
    interview_questions: "steps.questions[*].question"
    challenge_with_manager: steps.role.challenge_with_manager

- kind: workflow
  id: hr/people-inbox
  title: Answer the HR inbox
  department: hr
  starter: true
  description: >-
    Draft an answer to an employee's message from the handbook. When the message reports mistreatment or
    danger, also make a neutral record for a person in HR to take up.
  inputs:
    - {name: message, type: string, description: What the employee wrote}
    - {name: handbook, type: string, description: The relevant policies}
    - {name: employment_details, type: string, description: Location and contract type, required: false}
  outputs:
    - {name: draft_reply, type: string, description: The answer for HR to send}
    - {name: raises_concern, type: boolean, description: Whether a person must take it up}
    - {name: concern_record, type: string, description: The neutral summary, required: false}
    - {name: follow_up_questions, type: array, items: string, description: What to ask the employee, required: false}
  criteria:
    - A record exists exactly when a concern is raised.
    - The reply does not play down anything that the record treats as a concern.
    - Neither the reply nor the record decides who is in the right.
  recipes: [hr/handbook-answer, hr/concern-intake]
  steps:
    - id: answer
      recipe: hr/handbook-answer
      with: {question: input.message, handbook: input.handbook, employment_details: input.employment_details}
    - id: record
      recipe: hr/concern-intake
      when: steps.answer.raises_concern
      with: {account: input.message, procedure: input.handbook}
  returns:
    draft_reply: steps.answer.reply
    raises_concern: steps.answer.raises_concern
    concern_record: steps.record.neutral_summary
    follow_up_questions: steps.record.follow_up_questions

- kind: workflow
  id: hr/prepare-final-interview
  title: Prepare a final interview
  department: hr
  description: >-
    Organise the panel's notes, then write a question for each competency that nobody assessed, up to four.
    The panel gets the missing evidence and makes the decision itself.
  inputs:
    - {name: interviewer_notes, type: array, items: string, description: Notes from the earlier rounds, min_items: 1}
    - {name: competencies, type: array, items: string, description: What must be assessed, max_items: 4}
    - {name: role_summary, type: string, description: The job}
  outputs:
    - {name: observations, type: array, items: string, description: Evidence gathered so far}
    - {name: gaps, type: array, items: string, description: Competencies not yet assessed}
    - {name: questions, type: array, items: string, description: One for each gap}
  criteria:
    - Every competency has either an observation or a question.
    - No question revisits a competency that already has evidence.
    - Nothing recommends hiring or rejecting, or repeats a remark unrelated to the job.
  recipes: [hr/panel-debrief, hr/interview-question]

- kind: workflow
  id: hr/learn-from-leavers
  title: Learn from leavers
  department: hr
  description: >-
    De-identify each of up to five exit interviews. Propose workplace changes from the shareable notes
    alone, so that the raw interviews never reach the step that writes for managers.
  inputs:
    - {name: interviews, type: array, items: string, description: Notes of each exit interview, max_items: 5}
    - {name: constraints, type: string, description: Budget and what cannot change, required: false}
  outputs:
    - {name: reasons, type: array, items: string, description: Each leaver's main reason}
    - {name: actions, type: array, items: string, description: Changes worth trying}
    - {name: private_follow_ups, type: integer, description: Interviews that alleged misconduct, minimum: 0}
    - {name: confidence_note, type: string, description: How far the findings can be trusted}
  criteria:
    - No output lets a reader identify a leaver.
    - Each action responds to a reason that a leaver gave.
    - The number of notes cited in the confidence note equals the number of interviews.
  recipes: [hr/exit-interview-note, hr/retention-actions]

- kind: workflow
  id: hr/prepare-review-meeting
  title: Prepare a review meeting
  department: hr
  description: >-
    Check the wording of a manager's draft review. When the manager says that there is a shortfall to raise,
    prepare that conversation from only the points that are backed by examples.
  inputs:
    - {name: draft_review, type: string, description: The manager's text}
    - {name: goals, type: string, description: What was agreed for the period}
    - {name: shortfall_to_raise, type: boolean, description: Whether the meeting must address a problem}
  outputs:
    - {name: wording_to_revisit, type: array, items: string, description: Passages quoted from the draft}
    - {name: grounded_points, type: array, items: string, description: Feedback with examples behind it}
    - {name: opening, type: string, description: How to begin the hard part, required: false}
  criteria:
    - Wording that was flagged does not come back in the opening.
    - An opening is written only when there is a shortfall to raise, and rests on a grounded point.
    - No rating or employment decision is suggested.
  recipes: [hr/review-wording-check, hr/feedback-conversation]
