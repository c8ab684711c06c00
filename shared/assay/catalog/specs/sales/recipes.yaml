- id: sales/lead-fit
  title: Inbound lead fit
  department: sales
  starter: true
  description: Compare an inbound enquiry with the ideal customer profile and suggest how to route it.
  inputs:
    - {name: enquiry, type: string, description: The form submission or email}
    - {name: customer_profile, type: string, description: Who the product suits and who it does not}
    - {name: company_notes, type: string, description: Anything else known about the sender, required: false}
  outputs:
    - {name: fit, type: string, description: Match with the profile, enum: [strong, partial, poor, unknown]}
    - {name: need, type: string, description: What they want to achieve}
    - {name: evidence, type: array, items: string, description: Facts for and against the fit}
    - {name: unknowns, type: array, items: string, description: Profile attributes that the input does not reveal}
  criteria:
    - A disqualifier in the profile makes the fit poor, however keen the enquiry sounds.
    - Company size and budget are not guessed from a name or email address.
    - No attribute appears both as evidence and as unknown.

- id: sales/discovery-plan
  title: Discovery call plan
  department: sales
  starter: true
  description: Plan the questions for a first call so that they fit the time and close the biggest gaps.
  inputs:
    - {name: need, type: string, description: What the prospect has said so far}
    - {name: unknowns, type: array, items: string, description: What the seller still has to learn, required: false}
    - {name: call_minutes, type: integer, description: Length of the call, minimum: 10, maximum: 90}
  outputs:
    - {name: opening, type: string, description: Two sentences that set the agenda}
    - name: questions
      type: array
      description: Questions in the order to ask them
      fields:
        - {name: question, type: string, description: As it would be spoken}
        - {name: listen_for, type: string, description: The answer that would matter}
        - {name: minutes, type: integer, description: Time to allow, minimum: 1}
    - {name: closing_ask, type: string, description: The commitment to seek at the end}
  criteria:
    - The question times leave at least five minutes of the call for opening and closing.
    - Questions are open-ended and contain no product pitch.
    - No question asks for something that the prospect has already said.

- id: sales/call-to-crm
  title: Call notes to CRM fields
  department: sales
  starter: true
  description: Pull the facts of a deal out of a call transcript, leaving blank what the buyer did not say.
  inputs:
    - {name: transcript, type: string, description: The call or rough notes of it}
    - {name: call_date, type: string, description: When it took place, required: false}
  outputs:
    - {name: summary, type: string, description: The buyer's situation and pain}
    - {name: budget, type: string, description: Budget as the buyer stated it, required: false}
    - {name: objections, type: array, items: string, description: The buyer's main concerns, max_items: 4}
    - {name: agreed_actions, type: array, items: string, description: Each commitment with its owner and any date}
    - {name: next_meeting_booked, type: boolean, description: Whether a time was agreed}
  criteria:
    - A price quoted by the seller is not recorded as the buyer's budget.
    - Agreed actions exclude suggestions that the other side did not accept.
    - A vague intention to talk again does not count as a booked meeting.

- id: sales/follow-up-email
  title: Follow-up after a call
  department: sales
  starter: true
  description: Write the recap that a buyer can forward to colleagues who missed the call.
  inputs:
    - {name: call_summary, type: string, description: What was discussed}
    - {name: agreed_actions, type: array, items: string, description: Who committed to what}
    - {name: recipient, type: string, description: The buyer's name and role, required: false}
  outputs:
    - {name: subject, type: string, description: Subject line, max_length: 70}
    - {name: body, type: string, description: The email, max_length: 1200}
    - {name: attachments_needed, type: array, items: string, description: Materials the seller promised to send}
  criteria:
    - Every agreed action appears with its owner and date unchanged.
    - The buyer's goal comes before any mention of the product.
    - The seller's private assessments of the buyer or the deal are left out.

- id: sales/objection-response
  title: Respond to an objection
  department: sales
  starter: true
  description: Prepare an honest spoken answer to one buyer concern, using approved proof only.
  inputs:
    - {name: objection, type: string, description: The concern in the buyer's words}
    - {name: proof_points, type: string, description: Approved facts about the product}
    - {name: deal_context, type: string, description: What the buyer cares about, required: false}
  outputs:
    - {name: concern_type, type: string, description: What lies behind it, enum: [price, timing, capability, trust, authority, incumbent]}
    - {name: response, type: string, description: What to say, max_length: 600}
    - {name: probing_question, type: string, description: A question to test whether this is the real obstacle}
    - {name: real_gap, type: boolean, description: Whether the proof points fail to answer the concern}
  criteria:
    - Every figure and capability in the response comes from the proof points.
    - A real gap is admitted in the response, with no roadmap promise.
    - The response offers no discount and invents no deadline.

- id: sales/deal-inspection
  title: Deal inspection
  department: sales
  starter: true
  description: Test a seller's view of an opportunity against what the buyer has actually done.
  inputs:
    - {name: deal_notes, type: string, description: History and current state of the opportunity}
    - {name: stage_definitions, type: string, description: What must be true at each stage, required: false}
  outputs:
    - {name: health, type: string, description: State of the deal, enum: [advancing, at_risk, stalled]}
    - {name: assessment, type: string, description: The deal by name with the reason for its health}
    - {name: unverified_assumptions, type: array, items: string, description: Beliefs with no buyer action behind them}
    - {name: next_move, type: string, description: The one action that would reduce most doubt}
  criteria:
    - Health rests on buyer actions, not on the seller's optimism or activity.
    - Slipped dates, a lone contact or an unmet budget holder are raised when the notes show them.
    - Where stage definitions are given, any unmet condition of the claimed stage is named.

- id: sales/mutual-action-plan
  title: Mutual action plan
  department: sales
  starter: true
  description: Schedule backwards from a buyer's go-live date through the steps that both sides must finish.
  inputs:
    - {name: deal_summary, type: string, description: Where the purchase stands today}
    - {name: go_live_date, type: string, description: When the buyer needs it working}
    - {name: buying_process, type: string, description: Known reviews and how long they take, required: false}
  outputs:
    - name: milestones
      type: array
      description: Steps in date order
      fields:
        - {name: milestone, type: string, description: What is complete}
        - {name: due, type: string, description: By when}
        - {name: side, type: string, description: Who owns it, enum: [buyer, seller, both]}
    - {name: sign_by, type: string, description: The latest signing date that keeps go-live}
    - {name: assumptions, type: array, items: string, description: Durations to confirm and any reason the date cannot be met}
  criteria:
    - The gaps between milestones allow the stated review times.
    - Any duration that the input does not give is listed as an assumption.
    - The wording is fit to share with the buyer, with no mention of quota or forecast.

- id: sales/cold-email
  title: First outreach email
  department: sales
  starter: true
  description: Write a short first email that links one researched fact about a prospect to one benefit.
  inputs:
    - {name: prospect_research, type: string, description: Notes on the person's role and company}
    - {name: offering, type: string, description: What is sold and the evidence for it}
    - {name: opt_out_line, type: string, description: Required closing wording, required: false}
  outputs:
    - {name: subject, type: string, description: A plain subject line, max_length: 50}
    - {name: body, type: string, description: The email, max_length: 700}
    - {name: hook, type: string, description: The researched fact on which it rests}
  criteria:
    - The hook is a business fact from the research, not a detail of private life.
    - The email makes exactly one request and implies no earlier contact.
    - A supplied opt-out line appears unchanged at the end.

- id: sales/rfp-requirement-response
  title: Answer a tender requirement
  department: sales
  description: State how far the product meets one requirement in a request for proposal.
  inputs:
    - {name: requirement, type: string, description: The buyer's requirement as written}
    - {name: capability_library, type: string, description: Approved statements about the product}
    - {name: word_limit, type: integer, description: Most words allowed, minimum: 20, required: false}
  outputs:
    - {name: compliance, type: string, description: How far it is met, enum: [full, partial, planned, not_met, needs_expert]}
    - {name: response, type: string, description: The text for the tender}
    - {name: unsupported_parts, type: array, items: string, description: Parts with no support in the library}
  criteria:
    - A requirement with several parts is full only when the library supports all of them.
    - A planned feature is never described in the present tense.
    - The response stays within any word limit.

- id: sales/proposal-summary
  title: Proposal opening page
  department: sales
  description: Write the page of a proposal that the budget holder reads.
  inputs:
    - {name: buyer_goals, type: string, description: What the buyer wants to change}
    - {name: solution_points, type: array, items: string, description: What is offered and any limits}
    - {name: price, type: string, description: The commercial offer, required: false}
  outputs:
    - {name: headline, type: string, description: The buyer's outcome in a line}
    - {name: summary, type: string, description: The page, max_length: 1800}
    - {name: goals_not_addressed, type: array, items: string, description: Goals that the offer does not meet}
  criteria:
    - Each buyer goal is either tied to a solution point or listed as not addressed.
    - Limits stated in the solution points are not turned into strengths.
    - The price appears exactly as supplied, or not at all if none is given.

- id: sales/quote-builder
  title: Price a quote
  department: sales
  description: Turn a buyer's request into priced lines using the price book.
  inputs:
    - {name: request, type: string, description: Products and quantities wanted with the term}
    - {name: price_book, type: string, description: Prices with tiers and minimums}
    - {name: discount_percent, type: number, description: Discount on the whole quote, minimum: 0, maximum: 100, required: false}
  outputs:
    - name: lines
      type: array
      description: One for each priced product
      fields:
        - {name: product, type: string, description: Its name in the price book}
        - {name: calculation, type: string, description: Quantity times rate times term}
        - {name: amount, type: number, description: Line amount before discount}
    - {name: total, type: number, description: Sum of the lines after discount}
    - {name: unpriced, type: array, items: string, description: Requested items that the price book lacks}
  criteria:
    - Each line uses the tier and minimum that apply to its quantity.
    - The total equals the sum of the lines with the discount applied once.
    - An item missing from the price book is listed as unpriced and given no amount.

- id: sales/payback-estimate
  title: Buyer's payback estimate
  department: sales
  description: Build a cautious business case from the buyer's own numbers.
  inputs:
    - {name: buyer_figures, type: string, description: Current costs and the improvement they expect}
    - {name: annual_price, type: number, description: Yearly cost of the product, minimum: 0}
    - {name: setup_cost, type: number, description: One-time cost, minimum: 0, required: false}
  outputs:
    - {name: annual_benefit, type: number, description: Yearly gain before the price if it can be calculated, required: false}
    - {name: payback_months, type: number, description: Months of benefit that cover the first year's cost, required: false}
    - {name: business_case, type: string, description: The calculation in words for the buyer}
    - {name: weakest_assumption, type: string, description: The figure most worth checking}
  criteria:
    - Weekly and monthly figures are converted to a year before they are combined.
    - Payback is the annual price plus setup cost over the monthly benefit, and is null when there is no benefit.
    - Time saved is distinguished from cash saved, and no industry benchmark is brought in.

- id: sales/buying-committee-map
  title: Buying committee map
  department: sales
  description: Work out from emails and notes who is involved in a purchase and which roles are uncovered.
  inputs:
    - {name: interactions, type: string, description: Emails and meeting notes with the account}
    - {name: usual_roles, type: array, items: string, description: Roles that normally sign off, required: false}
  outputs:
    - name: people
      type: array
      description: Everyone named on the buyer's side
      fields:
        - {name: person, type: string, description: Name and title}
        - {name: basis, type: string, description: What they said or did}
        - {name: stance, type: string, description: Attitude to the purchase, enum: [champion, supportive, neutral, opposed, unknown]}
    - {name: uncovered_roles, type: array, items: string, description: Roles with no known contact}
    - {name: introduction_to_request, type: string, description: Whom to ask for an introduction to whom}
  criteria:
    - Someone is a champion only if they acted for the purchase inside their own company.
    - A person who is only copied or mentioned has an unknown stance.
    - The seller's own colleagues are not on the map.

- id: sales/competitor-battlecard
  title: Competitor battlecard
  department: sales
  description: Compare two products on what one buyer cares about, including where the rival is better.
  inputs:
    - {name: our_product, type: string, description: Facts about what we sell}
    - {name: competitor_notes, type: string, description: What is known of the rival and from where}
    - {name: buyer_priorities, type: array, items: string, description: What will decide the purchase, min_items: 1}
  outputs:
    - name: comparison
      type: array
      description: One row for each priority
      fields:
        - {name: priority, type: string, description: The buyer's criterion}
        - {name: reason, type: string, description: The facts on each side}
        - {name: edge, type: string, description: Who is stronger, enum: [us, them, even, unknown]}
    - {name: questions_to_suggest, type: array, items: string, description: Fair questions for the buyer to put to both}
    - {name: do_not_say, type: array, items: string, description: Claims about the rival that are unverified}
  criteria:
    - Silence in the competitor notes gives an unknown edge, not an advantage.
    - A priority on which the rival is better is marked as theirs.
    - Rumours appear only under what not to say.

- id: sales/forecast-rollup
  title: Forecast roll-up
  department: sales
  description: Add up a team's pipeline for the period and show the gap to quota.
  inputs:
    - {name: pipeline, type: string, description: Deals with amount and category and close date}
    - {name: period, type: string, description: First and last day of the period}
    - {name: quota, type: number, description: The target, minimum: 0}
    - {name: inspection_notes, type: array, items: string, description: A manager's view of single deals, required: false}
  outputs:
    - {name: closed_and_committed, type: number, description: Won plus committed deals dated in the period}
    - {name: gap_to_quota, type: number, description: Quota less that sum}
    - {name: excluded, type: array, items: string, description: Deals left out and why}
    - {name: commentary, type: string, description: Which deals the number depends on}
  criteria:
    - Lost deals, uncommitted deals and deals dated outside the period are not counted.
    - The gap equals the quota less the closed and committed sum.
    - Doubts in the inspection notes are raised in the commentary without silently changing the sum.

- id: sales/loss-review
  title: Lost deal review
  department: sales
  description: Find where a lost deal turned, and whether the recorded reason matches the buyer's.
  inputs:
    - {name: deal_history, type: string, description: Events from first contact to the loss}
    - {name: recorded_reason, type: string, description: The reason that the seller logged}
    - {name: buyer_feedback, type: string, description: What the buyer said afterwards, required: false}
  outputs:
    - {name: turning_point, type: string, description: The earliest event that signalled the loss}
    - {name: reason_holds, type: string, description: How the logged reason fits the evidence, enum: [supported, contradicted, untested]}
    - {name: lessons, type: array, items: string, description: What to do differently, max_items: 3}
    - {name: reopen_trigger, type: string, description: An event that would justify calling again, required: false}
  criteria:
    - The turning point is an event in the history.
    - The buyer's own account outweighs the logged reason where they differ.
    - Each lesson was within the seller's control at the time.

- id: sales/onboarding-handover
  title: Handover to customer success
  department: sales
  description: Pass a won account to the delivery team, exposing anything promised but not ordered.
  inputs:
    - {name: order_form, type: string, description: What was signed}
    - {name: sales_notes, type: string, description: What was discussed and promised}
    - {name: standard_onboarding, type: string, description: What every customer gets, required: false}
  outputs:
    - {name: purchased, type: string, description: Products and quantities with the term}
    - {name: success_measures, type: array, items: string, description: How the customer will judge the result}
    - {name: promised_not_ordered, type: array, items: string, description: Expectations that the order does not cover}
    - {name: kickoff_agenda, type: array, items: string, description: Topics for the first meeting}
  criteria:
    - What was purchased follows the order form wherever the notes differ.
    - Every promise outside the order and standard onboarding is listed.
    - Success measures are the customer's own, with their numbers and dates.
