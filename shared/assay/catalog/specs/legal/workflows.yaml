- kind: workflow
  id: legal/first-pass-review
  title: First-pass contract review
  department: legal
  starter: true
  description: >-
    Compare each of up to five clauses with the playbook. Explain to the deal owner those that are not at
    the preferred position, leaving every decision to them and to counsel.
  inputs:
    - {name: clauses, type: array, items: string, description: The other side's clauses, max_items: 5}
    - {name: playbook, type: string, description: Our positions}
    - {name: deal_context, type: string, description: The deal and what matters in it}
    - {name: our_role, type: string, description: Which party we are, required: false}
  outputs:
    - {name: positions, type: array, items: string, description: Where each clause falls}
    - {name: issues, type: array, items: string, description: Open points in business terms}
    - {name: cover_note, type: string, description: Where the negotiation stands}
  criteria:
    - There is one issue for each clause that is not at the preferred position.
    - Caps and periods in the issues are those in the clauses.
    - The cover note neither hides an issue outside the playbook nor advises signing.
  recipes: [legal/clause-against-playbook, legal/negotiation-issues-list]
  steps:
    - id: compare
      recipe: legal/clause-against-playbook
      for_each: input.clauses
      max_items: 5
      with: {clause: item, playbook: input.playbook, our_role: input.our_role}
    - id: explain
      recipe: legal/negotiation-issues-list
      with:
        findings: "steps.compare[?position != 'preferred'].finding"
        deal_context: input.deal_context
  returns:
    positions: "steps.compare[*].position"
    issues: "steps.explain.issues[*].issue"
    cover_note: steps.explain.cover_note

- kind: workflow
  id: legal/open-a-matter
  title: Open a matter
  department: legal
  starter: true
  description: >-
    Take in a request with its papers. When it is a dispute, build a chronology and draft a preservation
    notice for the people it names, ready for counsel to issue if they see fit.
  inputs:
    - {name: request, type: string, description: The colleague's message}
    - {name: documents, type: string, description: The papers sent with it}
    - {name: systems, type: string, description: Where records live, required: false}
  outputs:
    - {name: matter_summary, type: string, description: The parties and what is wanted}
    - {name: deadline, type: string, description: Any date to meet, required: false}
    - name: events
      type: array
      description: The chronology of a dispute
      required: false
      fields:
        - {name: date, type: string, description: When}
        - {name: event, type: string, description: What happened or was asserted}
        - {name: source, type: string, description: The document's label}
    - {name: hold_notice, type: string, description: The draft notice, required: false}
  criteria:
    - A dispute has both a chronology and a notice, and any other matter has neither.
    - The notice's subject is wide enough to cover the events in the chronology.
    - What is an allegation in the papers is still an allegation in every output.
  recipes: [legal/request-intake, legal/chronology, legal/hold-notice]
  steps:
    - id: intake
      recipe: legal/request-intake
      with: {request: input.request}
    - id: history
      recipe: legal/chronology
      when: "steps.intake.matter_type == 'dispute'"
      with: {documents: input.documents, matter_summary: steps.intake.matter_summary}
    - id: hold
      recipe: legal/hold-notice
      when: "steps.intake.matter_type == 'dispute'"
      with: {matter_summary: steps.intake.matter_summary, people: steps.history.people, systems: input.systems}
  returns:
    matter_summary: steps.intake.matter_summary
    deadline: steps.intake.deadline
    events: steps.history.events
    hold_notice: steps.hold.notice

- kind: workflow
  id: legal/file-signed-contract
  title: File a signed contract
  department: legal
  description: >-
    Abstract a signed contract and list our obligations under it. When it renews automatically, also
    calculate the last day to send notice, for counsel to confirm and put in the calendar.
  inputs:
    - {name: contract, type: string, description: The agreement}
    - {name: our_party, type: string, description: Which party we are}
    - {name: today, type: string, description: The current date}
  outputs:
    - {name: term_and_renewal, type: string, description: The provisions on duration}
    - {name: duties, type: array, items: string, description: What we must do}
    - {name: send_notice_by, type: string, description: The last day to stop a renewal, required: false}
    - {name: notice_working, type: string, description: How that day was counted, required: false}
  criteria:
    - The notice period in the working is the one in the contract and in the abstract.
    - A contract that simply expires has no notice date.
    - The option to give notice is not listed among the duties.
  recipes: [legal/contract-abstract, legal/obligation-register, legal/notice-window]

- kind: workflow
  id: legal/start-privacy-request
  title: Start on a personal data request
  department: legal
  description: >-
    Log a request and draft its acknowledgement. Plan the searches only when no further identity check is
    needed. The privacy team decides what is released or erased.
  inputs:
    - {name: message, type: string, description: The request and when it arrived}
    - {name: procedure, type: string, description: Response times and identity checks}
    - {name: data_inventory, type: string, description: Systems and what they hold}
  outputs:
    - {name: acknowledgement, type: string, description: The draft receipt}
    - {name: respond_by, type: string, description: The date under the procedure, required: false}
    - {name: searches, type: array, items: string, description: Tasks for system owners, required: false}
    - {name: for_counsel, type: array, items: string, description: Conflicts to resolve, required: false}
  criteria:
    - No searches are planned while the acknowledgement is asking for proof of identity.
    - The searches concern the person and records named in the message.
    - The acknowledgement promises nothing that is still a question for counsel.
  recipes: [legal/privacy-request-log, legal/data-search-plan]

- kind: workflow
  id: legal/feature-privacy-groundwork
  title: Privacy groundwork for a new feature
  department: legal
  description: >-
    Map the personal data that a feature uses, then compare those practices with the published privacy
    notice. Counsel gets the gaps and the open questions, and draws the conclusions.
  inputs:
    - {name: feature_description, type: string, description: What it does and collects}
    - {name: privacy_notice, type: string, description: The published text}
    - {name: vendor_list, type: string, description: Outside services, required: false}
  outputs:
    - {name: sensitive_data, type: array, items: string, description: Data that needs particular care}
    - {name: not_mentioned, type: array, items: string, description: Practices missing from the notice}
    - {name: contradicted, type: array, items: string, description: Practices at odds with it}
    - {name: questions_for_product, type: array, items: string, description: What is still unknown}
  criteria:
    - Every gap concerns data or a recipient that the feature really involves.
    - Sharing with an outside service survives the hand-off and is compared with the notice.
    - Something unknown is put as a question and not reported as a contradiction.
  recipes: [legal/processing-record, legal/notice-coverage]
