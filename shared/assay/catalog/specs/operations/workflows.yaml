- kind: workflow
  id: operations/replenish-item
  title: Replenish a stocked item
  department: operations
  starter: true
  description: >-
    Calculate whether an item has fallen below its reorder point. Only if it has, write a request for
    quotation for the calculated quantity.
  inputs:
    - {name: stock_record, type: string, description: The item's specification and stock figures}
    - {name: daily_usage, type: number, description: Units used a day, minimum: 0}
    - {name: lead_time_days, type: integer, description: Days from order to delivery, minimum: 0}
    - {name: ordering_rules, type: string, description: Safety stock and pack size, required: false}
  outputs:
    - {name: order_quantity, type: integer, description: Units to buy}
    - {name: working, type: string, description: How that was reached}
    - {name: request, type: string, description: The message to suppliers, required: false}
  criteria:
    - The request asks for the calculated quantity, not another number from the stock record.
    - A quantity of zero comes with no request.
    - Stock levels appear in the working and not in the request.
  recipes: [operations/reorder-point, operations/request-for-quotation]
  steps:
    - id: stock
      recipe: operations/reorder-point
      with:
        stock_record: input.stock_record
        daily_usage: input.daily_usage
        lead_time_days: input.lead_time_days
        ordering_rules: input.ordering_rules
    - id: enquiry
      recipe: operations/request-for-quotation
      when: steps.stock.order_now
      with: {need: input.stock_record, quantity: steps.stock.order_quantity}
  returns:
    order_quantity: steps.stock.order_quantity
    working: steps.stock.working
    request: steps.enquiry.request

- kind: workflow
  id: operations/morning-fault-round
  title: Morning fault round
  department: operations
  starter: true
  description: >-
    Raise a work order for each of up to five overnight fault reports. When any of them is a hazard, write
    one safety briefing that covers the hazardous ones.
  inputs:
    - {name: fault_reports, type: array, items: string, description: What staff reported, max_items: 5}
    - {name: asset_register, type: string, description: Equipment with tags and locations, required: false}
    - {name: crew, type: string, description: Who is coming on shift, required: false}
  outputs:
    - {name: work_orders, type: array, items: string, description: One for each report}
    - {name: trades, type: array, items: string, description: Who attends each}
    - {name: briefing, type: string, description: The talk for the crew, required: false}
  criteria:
    - The briefing covers every hazardous fault and no harmless one.
    - Locations are the same in the report, the work order and the briefing.
    - The briefing does not say that a fault has been repaired.
  recipes: [operations/maintenance-work-order, operations/safety-briefing]
  steps:
    - id: orders
      recipe: operations/maintenance-work-order
      for_each: input.fault_reports
      max_items: 5
      with: {fault_report: item, asset_register: input.asset_register}
    - id: briefing
      recipe: operations/safety-briefing
      when: "length(steps.orders[?hazard]) > `0`"
      with:
        hazards: "join('; ', steps.orders[?hazard].work_order)"
        crew: input.crew
  returns:
    work_orders: "steps.orders[*].work_order"
    trades: "steps.orders[*].trade"
    briefing: steps.briefing.talk

- kind: workflow
  id: operations/document-a-task
  title: Document a task for training
  department: operations
  starter: true
  description: >-
    Write a procedure from an expert's walkthrough and find where it can fail. Build a trainee's sign-off
    check that concentrates on those failures.
  inputs:
    - {name: walkthrough, type: string, description: The expert's explanation}
    - {name: site_rules, type: string, description: Rules that apply, required: false}
    - {name: past_problems, type: string, description: What has gone wrong before, required: false}
  outputs:
    - {name: procedure, type: string, description: The numbered steps}
    - {name: failures, type: array, items: string, description: How it can go wrong}
    - {name: sign_off_questions, type: array, items: string, description: What to ask a trainee}
    - {name: ask_the_expert, type: array, items: string, description: Points still to settle}
  criteria:
    - Failures and questions refer to steps that the written procedure contains.
    - The most serious failure is tested by a question.
    - No trainee is asked for a value that is still to be settled with the expert.
  recipes: [operations/procedure-from-walkthrough, operations/failure-modes, operations/competence-check]

- kind: workflow
  id: operations/close-a-nonconformance
  title: Work a nonconformance
  department: operations
  description: >-
    Trace a defect to its cause. When the evidence confirms the cause, plan the corrective action; when it
    does not, examine the procedure for failure modes to investigate instead.
  inputs:
    - {name: defect, type: string, description: What was wrong}
    - {name: findings, type: string, description: Evidence so far}
    - {name: procedure, type: string, description: How the work is done}
  outputs:
    - {name: root_cause, type: string, description: The deepest cause with evidence}
    - {name: confirmed, type: boolean, description: Whether it is established}
    - {name: corrections, type: array, items: string, description: Lasting changes, required: false}
    - {name: suspects, type: array, items: string, description: Failure modes to investigate, required: false}
  criteria:
    - Corrections come only with a confirmed cause, and suspects only without one.
    - Corrections act on the root cause that is reported.
    - At least one suspect, when there are any, could produce this defect.
  recipes: [operations/five-whys, operations/corrective-action-plan, operations/failure-modes]

- kind: workflow
  id: operations/inbound-delivery-watch
  title: Watch inbound deliveries
  department: operations
  description: >-
    Read the tracking of each of up to four inbound shipments. Replan the job schedule around those that
    are neither on time nor delivered.
  inputs:
    - {name: shipments, type: array, items: string, description: The tracking history of each, max_items: 4}
    - {name: schedule, type: string, description: Jobs and the shipments that they need}
    - {name: alternatives, type: string, description: Spare stock and substitutes, required: false}
  outputs:
    - {name: statuses, type: array, items: string, description: The condition of each shipment}
    - {name: jobs_at_risk, type: array, items: string, description: Jobs that are blocked}
    - {name: revised_order, type: array, items: string, description: The new sequence}
  criteria:
    - Every job at risk traces to a shipment whose status shows trouble.
    - Shipment references and carrier dates are unchanged in the plan.
    - The revised order holds every job in the schedule.
  recipes: [operations/shipment-exception, operations/supply-disruption-plan]
