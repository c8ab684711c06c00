- id: hr/role-requirements
  title: Role requirements from an intake call
  department: hr
  starter: true
  description: Turn a hiring manager's wish list into a few requirements that can be assessed.
  inputs:
    - {name: intake_notes, type: string, description: What the manager said about the role}
    - {name: level_guide, type: string, description: What the company expects at this level, required: false}
  outputs:
    - {name: role_summary, type: string, description: The title and what the person will achieve}
    - {name: essentials, type: array, items: string, description: Skills needed from the first day, min_items: 1, max_items: 5}
    - {name: learnable, type: array, items: string, description: Skills that can be picked up in the job}
    - {name: challenge_with_manager, type: array, items: string, description: Wishes that are vague or unrelated to the work}
  criteria:
    - Each essential is an observable skill tied to a duty in the notes.
    - Preferences about age, family, origin or other protected traits, and proxies for them, are challenged and never become requirements.
    - Something that the manager called optional is not an essential.

- id: hr/job-posting
  title: Job posting
  department: hr
  starter: true
  description: Write an advertisement from which a candidate can tell whether to apply.
  inputs:
    - {name: role_summary, type: string, description: The job and its purpose}
    - {name: essentials, type: array, items: string, description: What applicants must bring}
    - {name: terms, type: string, description: Pay range with location and benefits, required: false}
  outputs:
    - {name: job_title, type: string, description: A title that people search for, max_length: 70}
    - {name: posting, type: string, description: The advertisement in Markdown}
    - {name: details_to_add, type: array, items: string, description: Things candidates will want that were not supplied}
  criteria:
    - The posting requires the supplied essentials and nothing more.
    - Pay, location and benefits match the terms, or are listed as details to add.
    - No wording signals a preferred age, gender or background.

- id: hr/interview-question
  title: Structured interview question
  department: hr
  starter: true
  description: Write one question for one skill, with anchors that let different interviewers rate alike.
  inputs:
    - {name: skill, type: string, description: What is being assessed}
    - {name: role_summary, type: string, description: The job in which it is used}
    - {name: seniority, type: string, description: Level of the role, enum: [entry, mid, senior, lead], required: false}
  outputs:
    - {name: question, type: string, description: Asked of every candidate in the same words}
    - {name: probes, type: array, items: string, description: Follow-up questions, max_items: 3}
    - name: anchors
      type: object
      description: What answers of each quality contain
      fields:
        - {name: weak, type: string, description: A weak answer in a line}
        - {name: adequate, type: string, description: An adequate answer in a line}
        - {name: strong, type: string, description: A strong answer in a line}
  criteria:
    - The question asks for a past example or a work situation and does not give away the wanted answer.
    - The anchors differ in what the candidate did, not in confidence or polish.
    - Nothing invites disclosure of health, family, religion, age or origin.

- id: hr/resume-evidence
  title: Evidence in a resume
  department: hr
  starter: true
  description: Show a recruiter where a resume speaks to each requirement. It does not score, rank, advance or reject anyone.
  inputs:
    - {name: resume, type: string, description: The applicant's text}
    - {name: essentials, type: array, items: string, description: The role's requirements, min_items: 1}
  outputs:
    - name: evidence
      type: array
      description: One entry for each requirement
      fields:
        - {name: requirement, type: string, description: As supplied}
        - {name: quote, type: string, description: The resume's words, required: false}
        - {name: found, type: string, description: What the resume offers, enum: [direct, related, not_mentioned]}
    - {name: topics_to_ask, type: array, items: string, description: Requirements to explore in a conversation, max_items: 3}
    - {name: other_experience, type: array, items: string, description: Relevant work that the requirements do not ask about}
  criteria:
    - Quotes are exact, and a skill that is not mentioned is not said to be lacking.
    - Names, graduation years, career gaps and protected traits play no part.
    - There is no overall rating or advice on whether to proceed.

- id: hr/handbook-answer
  title: Apply the handbook to a question
  department: hr
  starter: true
  description: Explain to an employee which handbook rules apply to their situation and how to proceed, without granting or refusing anything.
  inputs:
    - {name: question, type: string, description: The employee's message}
    - {name: handbook, type: string, description: The relevant policies}
    - {name: employment_details, type: string, description: Location and contract type and start date, required: false}
  outputs:
    - {name: reply, type: string, description: The explanation and how to apply}
    - {name: sections, type: array, items: string, description: Handbook sections relied on}
    - {name: depends_on, type: array, items: string, description: Unknown facts that would change the answer}
    - {name: raises_concern, type: boolean, description: Whether the message reports mistreatment or danger that a person in HR must see}
  criteria:
    - Where rules differ by location, tenure or contract, the reply uses the employee's or says that it depends.
    - The reply cites only supplied policy and approves no request.
    - A report of harassment, discrimination, retaliation or danger raises a concern even when put as a routine question.

- id: hr/concern-intake
  title: Record a workplace concern
  department: hr
  starter: true
  description: Make a neutral first record of a complaint for the person who will look into it. It reaches no finding.
  inputs:
    - {name: account, type: string, description: The employee's report}
    - {name: procedure, type: string, description: The company's complaint procedure, required: false}
  outputs:
    - {name: neutral_summary, type: string, description: What is alleged}
    - name: incidents
      type: array
      description: Each event reported
      fields:
        - {name: event, type: string, description: What is said to have happened and when}
        - {name: source, type: string, description: How the reporter knows, enum: [experienced, witnessed, heard_from_others]}
    - {name: follow_up_questions, type: array, items: string, description: Open questions for the reporter}
    - {name: prompt_attention, type: boolean, description: Whether ongoing danger or retaliation is reported}
  criteria:
    - Allegations are attributed to the reporter and never stated as established.
    - The record judges nobody's credibility and proposes no sanction.
    - Follow-up questions are not leading and do not blame the reporter.

- id: hr/onboarding-plan
  title: First ninety days
  department: hr
  starter: true
  description: Plan a new colleague's start so that access and training come before the work that needs them.
  inputs:
    - {name: role_summary, type: string, description: What they were hired to do}
    - {name: team_context, type: string, description: People and systems and required training}
    - {name: skills_to_learn, type: array, items: string, description: What they will pick up in the job, required: false}
  outputs:
    - {name: before_start, type: array, items: string, description: What the team prepares with an owner for each}
    - name: milestones
      type: array
      description: What the newcomer has done by when
      fields:
        - {name: outcome, type: string, description: Something that a manager can see}
        - {name: by_day, type: integer, description: Days from the start, minimum: 1, maximum: 90}
    - {name: first_task, type: string, description: A small real piece of work for the first week}
  criteria:
    - Required training and access come before any milestone that depends on them.
    - Every skill to learn is reflected in a milestone.
    - Named people and systems come from the team context.

- id: hr/review-wording-check
  title: Check a performance review's wording
  department: hr
  starter: true
  description: Show a manager where a draft review judges personality or lacks an example. The rating stays theirs.
  inputs:
    - {name: draft_review, type: string, description: The manager's text}
    - {name: goals, type: string, description: What was agreed for the period, required: false}
  outputs:
    - name: passages
      type: array
      description: Wording to reconsider
      fields:
        - {name: quote, type: string, description: The manager's words}
        - {name: suggestion, type: string, description: How to ground it in work}
        - {name: issue, type: string, description: What is wrong, enum: [personality, no_example, absolute, personal_circumstance]}
    - {name: goals_not_covered, type: array, items: string, description: Agreed goals that the draft ignores}
    - {name: grounded_points, type: array, items: string, description: Feedback already tied to an example}
  criteria:
    - References to leave, health, age or family are flagged as personal circumstances.
    - Suggestions ask for examples and do not invent them.
    - No rating, promotion or pay outcome is proposed.

- id: hr/panel-debrief
  title: Interview panel debrief
  department: hr
  description: Organise interviewers' notes for the debrief meeting, where people make the decision.
  inputs:
    - {name: interviewer_notes, type: array, items: string, description: One set of notes for each interviewer, min_items: 1}
    - {name: competencies, type: array, items: string, description: What the panel was to assess, max_items: 4}
  outputs:
    - {name: observations, type: array, items: string, description: For each competency what was seen and by whom}
    - {name: disagreements, type: array, items: string, description: Where interviewers read the candidate differently}
    - {name: not_assessed, type: array, items: string, description: Competencies with no evidence, max_items: 4}
    - {name: remarks_set_aside, type: integer, description: How many remarks were unrelated to the job, minimum: 0}
  criteria:
    - Opposing views are both kept, with their authors, and are not averaged.
    - Remarks on appearance, accent, family or likeability are counted as set aside and not repeated.
    - The output gives no hire or reject advice and no tally of votes.

- id: hr/offer-letter-check
  title: Proofread an offer against approved terms
  department: hr
  description: Find where an offer letter departs from what was approved, before a recruiter sends it.
  inputs:
    - {name: letter, type: string, description: The drafted offer}
    - {name: approved_terms, type: string, description: The signed-off title and pay and dates}
  outputs:
    - name: mismatches
      type: array
      description: Terms that differ
      fields:
        - {name: in_letter, type: string, description: What the letter says}
        - {name: approved, type: string, description: What was approved}
        - {name: term, type: string, description: A brief label for the term}
    - {name: omitted_terms, type: array, items: string, description: Approved terms that the letter lacks}
    - {name: extra_promises, type: array, items: string, description: Commitments with no approval}
    - {name: template_leftovers, type: array, items: string, description: Unfilled blanks or another person's details}
  criteria:
    - The same pay expressed monthly and yearly is not reported as a mismatch.
    - A discretionary payment worded as guaranteed is reported.
    - The output does not comment on whether the candidate merits the offer.

- id: hr/leave-balance
  title: Explain a leave balance
  department: hr
  description: Recompute an employee's holiday balance from the policy, for an administrator to confirm.
  inputs:
    - {name: accrual_policy, type: string, description: Entitlement with carry-over and rounding rules}
    - {name: leave_record, type: string, description: Start date and working pattern and leave taken}
    - {name: as_of, type: string, description: The date of the balance}
    - {name: system_balance, type: number, description: Days that the HR system shows, required: false}
  outputs:
    - {name: days_earned, type: number, description: Accrued plus allowed carry-over}
    - {name: days_taken, type: number, description: Holiday used by that date}
    - {name: balance, type: number, description: Earned less taken}
    - {name: explanation, type: string, description: The working and any difference from the system}
  criteria:
    - Part-time work, a mid-year start and carry-over caps are applied as the policy says.
    - Sick days and leave booked after the date are not counted as taken.
    - The balance equals days earned less days taken, even when the system shows otherwise.

- id: hr/exit-interview-note
  title: De-identify an exit interview
  department: hr
  description: Keep the lesson of an exit interview while removing what would point to the leaver.
  inputs:
    - {name: interview_notes, type: string, description: What the leaver said}
    - {name: confidentiality_request, type: string, description: What they asked not to be shared, required: false}
  outputs:
    - {name: shareable_note, type: string, description: Their reasons in general terms}
    - {name: main_reason, type: string, description: The reason that they stressed, enum: [pay, growth, management, workload, flexibility, personal, other]}
    - {name: needs_private_follow_up, type: boolean, description: Whether they alleged misconduct}
  criteria:
    - The note has no name, date, project or distinctive phrase that would identify the leaver.
    - Anything they asked to keep private, and any health or family detail, is absent from the note.
    - The main reason is the one that the leaver gave, not the interviewer's guess.

- id: hr/retention-actions
  title: Actions from staff feedback
  department: hr
  description: Propose a few changes to the workplace from anonymous feedback, within what the team can afford.
  inputs:
    - {name: feedback, type: array, items: string, description: Anonymous notes from staff or leavers}
    - {name: constraints, type: string, description: Budget and what cannot change, required: false}
  outputs:
    - name: actions
      type: array
      description: Changes worth trying
      max_items: 3
      fields:
        - {name: action, type: string, description: The change and how to tell that it worked}
        - {name: mentions, type: integer, description: Notes that raise the problem, minimum: 1}
    - {name: cannot_address, type: array, items: string, description: Problems that the constraints rule out}
    - {name: confidence_note, type: string, description: How far this much feedback can be trusted}
  criteria:
    - Mention counts can be verified against the notes, and no notes means no actions.
    - No action breaks a constraint or targets an individual.
    - The confidence note states how many notes there were.

- id: hr/pay-band-position
  title: Position in a pay band
  department: hr
  description: Calculate where a salary sits in its band as background for a pay review. It recommends no raise.
  inputs:
    - {name: annual_salary, type: number, description: Actual yearly pay, minimum: 0}
    - name: band
      type: object
      description: The full-time range for the role
      fields:
        - {name: low, type: number, description: Bottom of the band, minimum: 1}
        - {name: midpoint, type: number, description: Reference pay, minimum: 1}
        - {name: high, type: number, description: Top of the band, minimum: 1}
    - {name: working_fraction, type: number, description: Share of full time worked, minimum: 0.1, maximum: 1, required: false}
  outputs:
    - {name: full_time_salary, type: number, description: Pay scaled to full time}
    - {name: compa_ratio, type: number, description: Full-time pay over the midpoint}
    - {name: position, type: string, description: Against the band, enum: [below, within, above]}
    - {name: explanation, type: string, description: What the figures mean for a manager}
  criteria:
    - Part-time pay is scaled to full time before any comparison.
    - The ratio is right to two decimals, and pay exactly at either end of the band is within it.
    - The explanation infers nothing about performance and proposes no pay change.

- id: hr/policy-change-notice
  title: Announce a policy change
  department: hr
  description: Compare two versions of a people policy and tell staff what is different for them.
  inputs:
    - {name: old_policy, type: string, description: The version being replaced}
    - {name: new_policy, type: string, description: The new version with its start date}
    - {name: reason, type: string, description: Why it is changing, required: false}
  outputs:
    - {name: changes, type: array, items: string, description: Each difference as before and after}
    - {name: notice, type: string, description: The message to staff}
    - {name: likely_questions, type: array, items: string, description: What staff will ask, max_items: 4}
  criteria:
    - A reduced benefit is stated as plainly as an improved one.
    - Rewording that changes nothing is not listed as a change.
    - The notice gives the start date and any action required, and offers no reason that was not supplied.

- id: hr/feedback-conversation
  title: Prepare a feedback conversation
  department: hr
  description: Help a manager raise a problem with someone's work and hear their side. It is not a disciplinary step.
  inputs:
    - {name: observations, type: string, description: What the manager has seen}
    - {name: expectation, type: string, description: The standard for the role}
    - {name: earlier_conversations, type: string, description: What has been said before, required: false}
  outputs:
    - {name: opening, type: string, description: The situation and behaviour and effect in spoken words}
    - {name: listening_questions, type: array, items: string, description: Questions that invite their account}
    - {name: support_options, type: array, items: string, description: Help that the manager could offer}
    - {name: avoid_saying, type: array, items: string, description: Assumptions in the notes to keep out of the room}
  criteria:
    - The opening cites a specific observed event and attributes no motive.
    - Nothing speculates about health or home life, or threatens a sanction.
    - The problem is described as raised before only if earlier conversations show that.

- id: hr/offboarding-checklist
  title: Offboarding checklist
  department: hr
  description: List what must be handed over, returned and switched off when someone leaves.
  inputs:
    - {name: responsibilities, type: string, description: What the leaver owns and runs}
    - {name: access_and_equipment, type: string, description: Accounts and items that they hold}
    - {name: last_day, type: string, description: Their final working day}
    - {name: successor, type: string, description: Who takes over, required: false}
  outputs:
    - name: tasks
      type: array
      description: Tasks in order
      fields:
        - {name: task, type: string, description: What to do and by when}
        - {name: owner, type: string, description: Who does it, enum: [leaver, manager, it, hr, payroll]}
    - {name: sole_ownership_risks, type: array, items: string, description: Things that only the leaver can do}
    - {name: team_note, type: string, description: A short message saying whom to contact instead}
  criteria:
    - Every listed account and item has a task.
    - Ownership of a system is transferred before the leaver's access to it is removed.
    - The team note gives no reason for the departure.
