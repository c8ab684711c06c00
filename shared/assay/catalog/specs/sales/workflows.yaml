- kind: workflow
  id: sales/qualify-inbound-lead
  title: Qualify an inbound lead
  department: sales
  starter: true
  description: >-
    Assess an enquiry against the customer profile. Unless the fit is poor, plan a half-hour discovery call
    around what is still unknown.
  inputs:
    - {name: enquiry, type: string, description: The form submission or email}
    - {name: customer_profile, type: string, description: Who the product suits and who it does not}
    - {name: company_notes, type: string, description: Anything else known, required: false}
  outputs:
    - {name: fit, type: string, description: Match with the profile, enum: [strong, partial, poor, unknown]}
    - {name: evidence, type: array, items: string, description: Why}
    - {name: call_questions, type: array, items: string, description: What to ask on the call, required: false}
  criteria:
    - A poor fit has no call questions, and every other fit has some.
    - The questions pursue the need in the enquiry.
    - No question asks for a fact already cited as evidence.
  recipes: [sales/lead-fit, sales/discovery-plan]
  steps:
    - id: assess
      recipe: sales/lead-fit
      with: {enquiry: input.enquiry, customer_profile: input.customer_profile, company_notes: input.company_notes}
    - id: plan
      recipe: sales/discovery-plan
      when: "steps.assess.fit != 'poor'"
      with: {need: steps.assess.need, unknowns: steps.assess.unknowns, call_minutes: "`30`"}
  returns:
    fit: steps.assess.fit
    evidence: steps.assess.evidence
    call_questions: "steps.plan.questions[*].question"

- kind: workflow
  id: sales/after-the-call
  title: After a sales call
  department: sales
  starter: true
  description: >-
    Record a call and write the follow-up email. Prepare a response to each objection that the buyer
    raised, up to four, for the next conversation.
  inputs:
    - {name: transcript, type: string, description: The call}
    - {name: proof_points, type: string, description: Approved facts about the product}
    - {name: recipient, type: string, description: Who gets the email, required: false}
  outputs:
    - {name: crm_summary, type: string, description: The note for the CRM}
    - {name: objections, type: array, items: string, description: The buyer's concerns}
    - {name: responses, type: array, items: string, description: A response to each}
    - {name: email, type: string, description: The follow-up}
  criteria:
    - Responses line up one for one with the objections.
    - Commitments in the email are those made in the transcript, with the same owners.
    - The summary and the email agree on what the buyer wants.
  recipes: [sales/call-to-crm, sales/objection-response, sales/follow-up-email]
  steps:
    - id: record
      recipe: sales/call-to-crm
      with: {transcript: input.transcript}
    - id: prepare
      recipe: sales/objection-response
      for_each: steps.record.objections
      max_items: 4
      with: {objection: item, proof_points: input.proof_points, deal_context: steps.record.summary}
    - id: recap
      recipe: sales/follow-up-email
      with: {call_summary: steps.record.summary, agreed_actions: steps.record.agreed_actions, recipient: input.recipient}
  returns:
    crm_summary: steps.record.summary
    objections: steps.record.objections
    responses: "steps.prepare[*].response"
    email: steps.recap.body

- kind: workflow
  id: sales/path-to-signature
  title: Path to signature
  department: sales
  starter: true
  description: >-
    Inspect a late-stage deal. If it has not stalled, build a mutual action plan back from the buyer's
    go-live date; a stalled deal gets only the move that might restart it.
  inputs:
    - {name: deal_notes, type: string, description: History of the opportunity}
    - {name: go_live_date, type: string, description: When the buyer needs it working}
    - {name: buying_process, type: string, description: Known reviews and their durations, required: false}
  outputs:
    - {name: health, type: string, description: State of the deal, enum: [advancing, at_risk, stalled]}
    - {name: next_move, type: string, description: What the seller does now}
    - {name: milestones, type: array, items: string, description: Steps to share with the buyer, required: false}
    - {name: sign_by, type: string, description: The latest workable signing date, required: false}
  criteria:
    - A stalled deal has no milestones or signing date.
    - Internal doubts from the inspection do not leak into the milestones.
    - The signing date is no later than the go-live date supplied.
  recipes: [sales/deal-inspection, sales/mutual-action-plan]

- kind: workflow
  id: sales/tender-response
  title: Tender response
  department: sales
  description: >-
    Answer each of up to five tender requirements from the capability library, then write the proposal's
    opening page from those answers.
  inputs:
    - {name: buyer_goals, type: string, description: The tender's stated aims}
    - {name: requirements, type: array, items: string, description: Requirements to answer, max_items: 5}
    - {name: capability_library, type: string, description: Approved product statements}
    - {name: price, type: string, description: The commercial offer, required: false}
  outputs:
    - {name: compliance, type: array, items: string, description: The rating of each requirement in order}
    - {name: responses, type: array, items: string, description: The answer to each}
    - {name: opening_page, type: string, description: The summary for the budget holder}
  criteria:
    - The opening page claims full compliance only if every rating is full.
    - A feature that is planned in a response is still only planned on the opening page.
    - No requirement is skipped or answered twice.
  recipes: [sales/rfp-requirement-response, sales/proposal-summary]

- kind: workflow
  id: sales/quote-with-business-case
  title: Quote with a business case
  department: sales
  description: >-
    Price a one-year request. When every item could be priced, use the total to estimate the buyer's
    payback; an incomplete quote gets no business case, since it would understate the cost.
  inputs:
    - {name: request, type: string, description: Products and quantities wanted for one year}
    - {name: price_book, type: string, description: Prices and tiers}
    - {name: buyer_figures, type: string, description: The buyer's costs and expected improvement}
    - {name: discount_percent, type: number, description: Agreed discount, minimum: 0, maximum: 100, required: false}
  outputs:
    - {name: total, type: number, description: The quoted price}
    - {name: unpriced, type: array, items: string, description: Items still to be priced}
    - {name: business_case, type: string, description: The payback argument, required: false}
  criteria:
    - The cost in the business case is the quoted total after discount.
    - There is no business case while anything is unpriced.
    - Benefits trace to the buyer's figures.
  recipes: [sales/quote-builder, sales/payback-estimate]
