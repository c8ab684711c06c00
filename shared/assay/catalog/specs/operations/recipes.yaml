- id: operations/procedure-from-walkthrough
  title: Procedure from a walkthrough
  department: operations
  starter: true
  description: Turn an experienced worker's spoken explanation into a standard operating procedure.
  inputs:
    - {name: walkthrough, type: string, description: How they described the task}
    - {name: site_rules, type: string, description: Safety or quality rules that apply, required: false}
  outputs:
    - {name: purpose, type: string, description: When the procedure is used and what it achieves}
    - {name: equipment, type: array, items: string, description: What to have ready}
    - {name: procedure, type: string, description: Numbered steps with one action each}
    - {name: ask_the_expert, type: array, items: string, description: Vague points and conflicts with the site rules}
  criteria:
    - Steps are in working order, even where the speaker remembered one late.
    - Settings and tolerances are exact, and a vague one is queried instead of filled in.
    - A shortcut that breaks a site rule is left out of the steps and raised with the expert.

- id: operations/failure-modes
  title: Failure modes of a process
  department: operations
  starter: true
  description: Find where a process can go wrong unnoticed, and propose a check for the worst places.
  inputs:
    - {name: procedure, type: string, description: The steps as they are done}
    - {name: past_problems, type: string, description: What has gone wrong before, required: false}
  outputs:
    - name: failure_modes
      type: array
      description: The most serious first
      max_items: 5
      fields:
        - {name: failure, type: string, description: The step and how it goes wrong}
        - {name: effect, type: string, description: What follows}
        - {name: caught_today, type: boolean, description: Whether an existing step would detect it}
    - {name: added_checks, type: array, items: string, description: New controls and where they go}
    - {name: weakest_step, type: string, description: The step to fix first}
  criteria:
    - Each failure is tied to a step of the supplied procedure.
    - A failure is marked as caught only when a stated step would reveal it.
    - Added checks are physical or verifiable, never a reminder to take care.

- id: operations/competence-check
  title: Sign-off check for a trainee
  department: operations
  starter: true
  description: Write the questions and observed tasks that a supervisor uses after training someone on a procedure.
  inputs:
    - {name: procedure, type: string, description: What was taught}
    - {name: critical_points, type: array, items: string, description: Mistakes that matter most, required: false}
  outputs:
    - name: questions
      type: array
      description: What to ask
      max_items: 5
      fields:
        - {name: question, type: string, description: A situation on the job}
        - {name: expected_answer, type: string, description: What the procedure calls for}
        - {name: critical, type: boolean, description: Whether an error risks harm or spoiled work}
    - {name: observe, type: array, items: string, description: Actions to watch the trainee perform}
    - {name: setup, type: string, description: What the supervisor prepares}
  criteria:
    - Every expected answer can be found in the procedure.
    - Supplied critical points are covered by a question or an observation.
    - No observed task requires creating a real hazard.

- id: operations/reorder-point
  title: Reorder calculation
  department: operations
  starter: true
  description: Work out whether a stocked item needs ordering, and how much.
  inputs:
    - {name: stock_record, type: string, description: The item with units on hand and on order and reserved}
    - {name: daily_usage, type: number, description: Average units used a day, minimum: 0}
    - {name: lead_time_days, type: integer, description: Days from order to delivery, minimum: 0}
    - {name: ordering_rules, type: string, description: Safety stock and pack size and minimum order, required: false}
  outputs:
    - {name: reorder_point, type: number, description: Usage over the lead time plus safety stock}
    - {name: order_now, type: boolean, description: Whether the stock position is below that point}
    - {name: order_quantity, type: integer, description: The least allowed quantity that restores it, minimum: 0}
    - {name: working, type: string, description: The item by name and the calculation}
  criteria:
    - The stock position is on hand plus on order less reserved.
    - The quantity is rounded up to the pack size and minimum order, and is zero when no order is due.
    - With no rules supplied, safety stock is zero and the working says so.

- id: operations/request-for-quotation
  title: Request for quotation
  department: operations
  starter: true
  description: Ask suppliers for prices in a form that makes their answers comparable.
  inputs:
    - {name: need, type: string, description: What is required and to what specification}
    - {name: quantity, type: integer, description: Units wanted, minimum: 0}
    - {name: delivery, type: string, description: Where and by when, required: false}
  outputs:
    - {name: request, type: string, description: The message to suppliers}
    - {name: response_fields, type: array, items: string, description: What every supplier must state}
    - {name: specification_gaps, type: array, items: string, description: Details to settle before sending}
  criteria:
    - Quantity, units and specification match the input.
    - Suppliers are asked for unit price, freight, lead time and how long the quote holds.
    - Internal budgets, stock levels and other suppliers' prices are not disclosed.

- id: operations/landed-cost-comparison
  title: Compare supplier quotes
  department: operations
  starter: true
  description: Put quotes in different units and terms on the same footing for a buyer.
  inputs:
    - {name: quotes, type: array, items: string, description: Each supplier's offer, min_items: 1}
    - {name: requirement, type: string, description: Quantity and specification and deadline}
  outputs:
    - name: offers
      type: array
      description: One for each quote
      fields:
        - {name: supplier, type: string, description: Who quoted}
        - {name: landed_cost, type: number, description: Full cost of the quantity if it can be known, required: false}
        - {name: meets_requirement, type: boolean, description: Whether specification and deadline are met}
    - {name: lowest_conforming, type: string, description: The cheapest supplier that meets it, required: false}
    - {name: clarifications, type: array, items: string, description: What to ask before ordering}
  criteria:
    - Landed cost includes freight, fees and any surplus forced by a pack size or minimum order.
    - A cheaper quote that misses the deadline or specification is not the lowest conforming.
    - An unstated charge or exchange rate becomes a clarification and is not assumed.

- id: operations/maintenance-work-order
  title: Work order from a fault report
  department: operations
  starter: true
  description: Turn a staff member's report of something broken into a job for the right trade.
  inputs:
    - {name: fault_report, type: string, description: What was reported}
    - {name: asset_register, type: string, description: Equipment with tags and locations, required: false}
  outputs:
    - {name: work_order, type: string, description: The asset and place and symptom}
    - {name: trade, type: string, description: Who should attend, enum: [electrical, plumbing, heating_cooling, mechanical, general]}
    - {name: hazard, type: boolean, description: Whether people could be hurt before it is fixed}
    - {name: interim_measure, type: string, description: What staff should do until then, required: false}
  criteria:
    - Gas smells, exposed wiring, failed guards and blocked exits are hazards however casually reported.
    - An asset tag is used only when the register identifies a single match.
    - Interim measures keep people away and ask no untrained person to make a repair.

- id: operations/safety-briefing
  title: Start-of-shift safety briefing
  department: operations
  starter: true
  description: Write a two-minute talk that a supervisor can read aloud about today's hazards.
  inputs:
    - {name: hazards, type: string, description: What is dangerous and where}
    - {name: controls, type: string, description: Measures that are in place, required: false}
    - {name: crew, type: string, description: Who is listening, required: false}
  outputs:
    - {name: talk, type: string, description: Short spoken sentences, max_length: 1400}
    - {name: stop_work_if, type: array, items: string, description: Signs on which anyone should stop}
    - {name: check_question, type: string, description: A question that shows whether it was understood}
  criteria:
    - Each hazard is given with its location and what the crew must do.
    - No control is described as in place unless the input says so.
    - The check question cannot be answered with a simple yes.

- id: operations/five-whys
  title: Root cause of a defect
  department: operations
  description: Follow a quality problem back through its causes only as far as the evidence goes.
  inputs:
    - {name: defect, type: string, description: What was wrong and how much was affected}
    - {name: findings, type: string, description: What the investigation has seen}
  outputs:
    - name: chain
      type: array
      description: Each cause of the one before
      max_items: 5
      fields:
        - {name: cause, type: string, description: Why the previous thing happened}
        - {name: evidenced, type: boolean, description: Whether the findings show it}
    - {name: root_cause, type: string, description: The deepest cause with evidence}
    - {name: confirmed, type: boolean, description: Whether the evidence reaches a fixable process cause}
    - {name: next_checks, type: array, items: string, description: Tests for the unproven links}
  criteria:
    - Each link explains the one before it.
    - The chain does not end by blaming a worker.
    - A cause that the findings rule out is absent, and guesses are marked as not evidenced.

- id: operations/corrective-action-plan
  title: Corrective action plan
  department: operations
  description: Plan how to contain a defect, remove its cause and prove that it has gone.
  inputs:
    - {name: defect, type: string, description: The problem and the lots affected}
    - {name: root_cause, type: string, description: Why it happened}
    - {name: resources, type: string, description: Roles and time and budget available, required: false}
  outputs:
    - {name: containment, type: array, items: string, description: What to do now with affected work}
    - {name: corrections, type: array, items: string, description: Lasting changes with an owning role}
    - {name: effectiveness_check, type: string, description: The measure and period that will show success}
  criteria:
    - Containment covers every place that the input says affected work has reached.
    - At least one correction changes the stated cause, beyond retraining or more inspection.
    - The effectiveness check has a threshold and a time or sample size.

- id: operations/shift-rota
  title: Fill a shift rota
  department: operations
  description: Assign a small team to shifts within their availability, showing any gap that cannot be filled.
  inputs:
    - {name: shifts, type: string, description: Shifts with the headcount and skills needed}
    - {name: staff, type: string, description: People with their skills and availability}
    - {name: working_rules, type: string, description: Rest periods and hour limits, required: false}
  outputs:
    - name: rota
      type: array
      description: One row for each shift
      fields:
        - {name: shift, type: string, description: Day and time}
        - {name: people, type: array, items: string, description: Who works it}
        - {name: short_by, type: integer, description: Places unfilled, minimum: 0}
    - {name: hours_by_person, type: array, items: string, description: Each person's total}
    - {name: gap_options, type: array, items: string, description: Ways to cover any unfilled place}
  criteria:
    - Nobody works when unavailable, in two places at once or against a working rule.
    - A shift that cannot be staffed with the required skill is shown as short.
    - Each person's hours agree with the rota.

- id: operations/shipment-exception
  title: Read a shipment's tracking
  department: operations
  description: Work out from carrier scans whether a delivery is in trouble and who has to act.
  inputs:
    - {name: tracking, type: string, description: The reference and scans with the promised and current dates}
    - {name: carrier_codes, type: string, description: What the carrier's status codes mean, required: false}
  outputs:
    - {name: status, type: string, description: The shipment's condition, enum: [on_time, delayed, held, damaged, no_recent_scan, delivered]}
    - {name: situation, type: string, description: The reference with its last known place and any new date}
    - {name: action, type: string, description: Who must do what, required: false}
  criteria:
    - The status follows the latest scan by time, even when scans are listed out of order.
    - A new arrival date is given only if the carrier gave one.
    - A hold for documents or an address names what has to be supplied.

- id: operations/supply-disruption-plan
  title: Replan around late supplies
  department: operations
  description: Decide which jobs can still run when materials are late.
  inputs:
    - {name: disruptions, type: array, items: string, description: Deliveries that are late or in doubt}
    - {name: schedule, type: string, description: Planned jobs with due dates and the materials or shipments they need}
    - {name: alternatives, type: string, description: Spare stock and approved substitutes, required: false}
  outputs:
    - {name: jobs_at_risk, type: array, items: string, description: Each job with the delivery that blocks it}
    - {name: revised_order, type: array, items: string, description: Jobs in their new sequence}
    - {name: people_to_warn, type: array, items: string, description: Who must hear of a missed date}
  criteria:
    - A job is at risk only if it needs a disrupted delivery, and with none the order is unchanged.
    - No job is placed before its materials can arrive, and none is dropped.
    - Only supplied substitutes are used, and spare stock is not allocated twice.

- id: operations/bottleneck-analysis
  title: Find the bottleneck
  department: operations
  description: Calculate the hourly capacity of each stage in a line and find the one that limits output.
  inputs:
    - name: stages
      type: array
      description: Stages that every unit passes through
      min_items: 2
      fields:
        - {name: stage, type: string, description: Its name}
        - {name: minutes_per_unit, type: number, description: Time at one station, minimum: 0.1}
        - {name: stations, type: integer, description: Stations working in parallel, minimum: 1}
    - {name: demand_per_hour, type: number, description: Units required, minimum: 0, required: false}
  outputs:
    - {name: capacities, type: array, items: number, description: Units an hour for each stage in order}
    - {name: bottleneck, type: string, description: The limiting stage or stages}
    - {name: throughput, type: number, description: Units an hour for the whole line}
    - {name: advice, type: string, description: What one more station would achieve}
  criteria:
    - Each capacity is 60 times the stations, divided by the minutes per unit.
    - Throughput equals the lowest capacity, and a tie names every limiting stage.
    - The gain claimed for an extra station is capped by the next slowest stage.

- id: operations/address-cleanup
  title: Prepare a delivery address
  department: operations
  description: Split a typed address into label fields and separate it from instructions for the driver.
  inputs:
    - {name: raw_address, type: string, description: As the customer typed it}
    - {name: default_country, type: string, description: Country to use when none is written, required: false}
  outputs:
    - name: address
      type: object
      description: The label
      fields:
        - {name: recipient, type: string, description: Person or company, required: false}
        - {name: street_lines, type: array, items: string, description: Building and street and unit}
        - {name: town, type: string, description: Town with any region, required: false}
        - {name: postcode, type: string, description: As written, required: false}
        - {name: country, type: string, description: Country or the word unknown}
    - {name: driver_note, type: string, description: Access instructions, required: false}
    - {name: confirm_with_customer, type: array, items: string, description: Missing or conflicting parts}
  criteria:
    - Unit numbers, accents and leading zeros survive.
    - A missing postcode or house number is asked for and never supplied from memory.
    - Gate codes and phone numbers go in the driver note and stay off the label.

- id: operations/supplier-scorecard
  title: On-time, in-full scorecard
  department: operations
  description: Score a supplier's deliveries for a periodic review meeting.
  inputs:
    - {name: deliveries, type: string, description: Orders with promised and actual dates and quantities}
    - {name: scoring_rules, type: string, description: Grace days and exclusions and the target, required: false}
  outputs:
    - {name: orders_counted, type: integer, description: Orders in the measure, minimum: 0}
    - {name: on_time_in_full, type: integer, description: Those both punctual and complete, minimum: 0}
    - {name: misses, type: array, items: string, description: Each failing order and how it failed}
    - {name: talking_point, type: string, description: The rate and the pattern to raise}
  criteria:
    - An order that is both late and short is one miss, and misses plus successes equal the orders counted.
    - Orders not yet due, and those that the rules exclude, are not counted.
    - The talking point gives the rate with its denominator.

- id: operations/site-move-plan
  title: Critical path for a move
  department: operations
  description: Sequence the tasks of an office move or fit-out and find which ones set the finish date.
  inputs:
    - {name: tasks, type: string, description: Tasks with working days and prerequisites}
    - {name: days_available, type: integer, description: Working days until the deadline, minimum: 1, required: false}
  outputs:
    - {name: sequence, type: array, items: string, description: Each task with its earliest start and finish day}
    - {name: critical_path, type: array, items: string, description: Tasks with no slack}
    - {name: total_days, type: integer, description: The shortest duration if one exists, required: false}
    - {name: warnings, type: array, items: string, description: Overruns and gaps in the task list}
  criteria:
    - No task starts before its prerequisites finish, and independent tasks run in parallel.
    - The total equals the sum of durations along the critical path.
    - Circular prerequisites, missing durations and a missed deadline are warned of, not smoothed over.
