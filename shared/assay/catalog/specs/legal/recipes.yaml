- id: legal/request-intake
  title: Legal request intake
  department: legal
  starter: true
  description: Sort a colleague's request and gather what counsel will need. It does not answer the legal question.
  inputs:
    - {name: request, type: string, description: The colleague's message}
    - {name: received_on, type: string, description: The date of the message, required: false}
  outputs:
    - {name: matter_type, type: string, description: The kind of work, enum: [contract, dispute, privacy, employment, intellectual_property, other]}
    - {name: matter_summary, type: string, description: The parties and what is wanted}
    - {name: deadline, type: string, description: Any date and who set it, required: false}
    - {name: documents_needed, type: array, items: string, description: What the requester should send}
  criteria:
    - A threatened claim or a court paper is a dispute, even when it concerns a contract.
    - A date set by a court or regulator is distinguished from a colleague's preference.
    - The summary offers no view on the merits.

- id: legal/contract-abstract
  title: Contract abstract
  department: legal
  starter: true
  description: Record a contract's key terms with their clause numbers, for a lawyer or contract manager to verify.
  inputs:
    - {name: contract, type: string, description: The agreement}
    - {name: amendments, type: string, description: Later changes to it, required: false}
  outputs:
    - {name: parties, type: array, items: string, description: Legal names with their roles}
    - {name: term_and_renewal, type: string, description: Start and length and renewal and notice provisions}
    - {name: renews_automatically, type: boolean, description: Whether the text provides for renewal without action}
    - {name: liability_cap, type: string, description: The cap with its exceptions, required: false}
    - {name: governing_law, type: string, description: As stated, required: false}
  criteria:
    - Each term cites its clause where the contract numbers them.
    - An amended term is given as amended.
    - A term that the contract lacks is null or said to be absent, never filled in from custom.

- id: legal/notice-window
  title: Calculate a notice window
  department: legal
  starter: true
  description: Work out the last day to give notice of non-renewal, for counsel to confirm before anyone relies on it.
  inputs:
    - {name: term_and_renewal, type: string, description: The provisions on term and notice}
    - {name: today, type: string, description: The current date}
    - {name: delivery_clause, type: string, description: How notices are served and when they count as received, required: false}
  outputs:
    - {name: current_term_ends, type: string, description: As YYYY-MM-DD if it can be worked out, required: false}
    - {name: send_by, type: string, description: The last day to send as YYYY-MM-DD, required: false}
    - {name: window, type: string, description: Where today falls, enum: [open, not_yet_open, passed, undetermined]}
    - {name: working, type: string, description: The count and any ambiguity}
  criteria:
    - Renewals that have already happened are rolled forward to the current term.
    - Deemed delivery time is subtracted, and months are not treated as thirty days.
    - Where two readings give different dates, the earlier is used and both are shown.

- id: legal/clause-against-playbook
  title: Compare a clause with the playbook
  department: legal
  starter: true
  description: Show counsel how one clause differs from the company's negotiating positions. Accepting it is their decision.
  inputs:
    - {name: clause, type: string, description: The other side's wording}
    - {name: playbook, type: string, description: Preferred and fallback positions}
    - {name: our_role, type: string, description: Which party we are, required: false}
  outputs:
    - {name: position, type: string, description: Where the clause falls, enum: [preferred, fallback, outside, not_covered]}
    - {name: finding, type: string, description: The clause's topic and how it differs}
    - {name: operative_words, type: string, description: The words that make the difference}
    - {name: target, type: string, description: The playbook position that applies, required: false}
  criteria:
    - The operative words are quoted exactly from the clause.
    - Exceptions and one-sided wording are weighed, not only the headline number.
    - A topic that the playbook omits is not covered, and nothing is called enforceable or acceptable to sign.

- id: legal/minimal-redline
  title: Propose a minimal redline
  department: legal
  starter: true
  description: Change as few words of a clause as will reach a stated position, for a lawyer to review.
  inputs:
    - {name: clause, type: string, description: The wording to change}
    - {name: objective, type: string, description: The position to reach}
    - {name: defined_terms, type: string, description: Definitions used in the agreement, required: false}
  outputs:
    - {name: revised_clause, type: string, description: The clean new wording}
    - name: edits
      type: array
      description: Each change
      fields:
        - {name: old_text, type: string, description: Words removed, required: false}
        - {name: new_text, type: string, description: Words added, required: false}
        - {name: purpose, type: string, description: Why in a few words}
    - {name: margin_comment, type: string, description: A note that the other side may read}
  criteria:
    - The listed edits account for every difference between the two clauses.
    - Wording unrelated to the objective, and all defined terms, stay as they were.
    - The margin comment reveals no fallback position or internal reasoning.

- id: legal/negotiation-issues-list
  title: Issues list for the deal owner
  department: legal
  starter: true
  description: Explain open contract points in business terms, so that the deal owner and counsel can decide what to trade.
  inputs:
    - {name: findings, type: array, items: string, description: Points on which the draft departs from our positions}
    - {name: deal_context, type: string, description: What the deal is worth and what matters in it}
  outputs:
    - name: issues
      type: array
      description: The most consequential first
      fields:
        - {name: issue, type: string, description: The point and what it could mean in this deal}
        - {name: decided_by, type: string, description: Whose call it is, enum: [business, counsel, both]}
    - {name: possible_trades, type: array, items: string, description: Points that might be exchanged}
    - {name: cover_note, type: string, description: Where the negotiation stands in three sentences}
  criteria:
    - Each finding yields one issue, and no findings yields none.
    - Consequences are illustrated with this deal's facts, in words that a non-lawyer knows.
    - The note does not say whether to sign.

- id: legal/chronology
  title: Chronology from documents
  department: legal
  starter: true
  description: Put the events in a set of documents in order, with their sources, for counsel's review.
  inputs:
    - {name: documents, type: string, description: Labelled emails and letters and notes}
    - {name: matter_summary, type: string, description: What the matter is about, required: false}
  outputs:
    - name: events
      type: array
      description: Earliest first
      fields:
        - {name: date, type: string, description: As exact as the source allows}
        - {name: event, type: string, description: What happened or was asserted}
        - {name: source, type: string, description: The document's label}
    - {name: conflicts, type: array, items: string, description: Points on which the sources disagree}
    - {name: people, type: array, items: string, description: Who is involved and for which side}
    - {name: missing_documents, type: array, items: string, description: Papers that are mentioned and not supplied}
  criteria:
    - Events are dated by when they happened, not by the document that mentions them.
    - Conflicting accounts are both recorded and neither is preferred.
    - No event is described with a legal conclusion such as breach or negligence, except as a party's assertion.

- id: legal/hold-notice
  title: Draft a preservation notice
  department: legal
  starter: true
  description: Draft the instruction to keep records once counsel has decided that a hold is needed.
  inputs:
    - {name: matter_summary, type: string, description: What the records concern}
    - {name: people, type: array, items: string, description: Those involved and their sides}
    - {name: systems, type: string, description: Where records live and what deletes automatically, required: false}
  outputs:
    - {name: notice, type: string, description: The draft for counsel to issue}
    - {name: recipients, type: array, items: string, description: Our own people who should get it}
    - {name: it_actions, type: array, items: string, description: Deletion routines to suspend}
  criteria:
    - The notice says what subjects to preserve, forbids altering or deleting, and asks for acknowledgement.
    - Nobody on the opposing side is a recipient.
    - Each automatic deletion in the input has an IT action.
    - The notice admits nothing and predicts no outcome.

- id: legal/obligation-register
  title: Obligations register
  department: legal
  description: List what one party has undertaken to do, so that a contract manager can assign and track it.
  inputs:
    - {name: contract, type: string, description: The signed agreement}
    - {name: our_party, type: string, description: Whose duties to list}
  outputs:
    - name: obligations
      type: array
      description: Duties to act
      fields:
        - {name: duty, type: string, description: What must be done with its clause}
        - {name: timing, type: string, description: The deadline or trigger, required: false}
        - {name: cadence, type: string, description: How it arises, enum: [once, recurring, on_event, continuous]}
    - {name: prohibitions, type: array, items: string, description: What the party must not do}
    - {name: survives_termination, type: array, items: string, description: Duties stated to outlast the contract}
  criteria:
    - Mutual duties are included, and the other party's own are not.
    - A right that the party may exercise is not listed as a duty.
    - Qualifiers such as reasonable efforts and business days are kept.

- id: legal/silent-change-finder
  title: Find unannounced changes
  department: legal
  description: Compare a returned draft with the one sent and show counsel what the cover note did not mention.
  inputs:
    - {name: sent_version, type: string, description: Our last draft}
    - {name: returned_version, type: string, description: Their draft}
    - {name: cover_note, type: string, description: What they said they changed, required: false}
  outputs:
    - {name: announced, type: array, items: string, description: Changes that the note mentions}
    - {name: unannounced, type: array, items: string, description: Other changes of substance with old and new words}
    - {name: cosmetic, type: array, items: string, description: Changes of numbering or spelling only}
  criteria:
    - Small edits that alter meaning, such as shall to may or a dropped not, are caught as substantive.
    - Deleted clauses are reported, and clauses that merely moved are cosmetic.
    - No motive is attributed to the other side.

- id: legal/defined-terms-proof
  title: Proof definitions and cross-references
  department: legal
  description: Run the mechanical checks on a draft before a lawyer's final read.
  inputs:
    - {name: draft, type: string, description: The agreement}
    - {name: external_definitions, type: array, items: string, description: Terms defined in a parent agreement, required: false}
  outputs:
    - {name: undefined_terms, type: array, items: string, description: Capitalised terms with no definition}
    - {name: unused_definitions, type: array, items: string, description: Terms defined and never used}
    - {name: broken_references, type: array, items: string, description: References to a missing or wrong clause}
    - {name: number_conflicts, type: array, items: string, description: Amounts whose words and digits differ}
  criteria:
    - Proper names, headings and externally defined terms are not reported as undefined.
    - Each broken reference says where it occurs and what it points to.
    - A conflict of numbers is shown with both values, and neither is chosen.

- id: legal/privacy-request-log
  title: Log a personal data request
  department: legal
  description: Record what a person is asking to have done with their data. The privacy team decides how to respond.
  inputs:
    - {name: message, type: string, description: The request and when it arrived}
    - {name: procedure, type: string, description: The company's response times and identity checks}
  outputs:
    - {name: rights_invoked, type: array, items: string, description: Such as access or erasure or correction}
    - {name: scope, type: string, description: Whose data and which records}
    - {name: respond_by, type: string, description: The date under the procedure, required: false}
    - {name: identity_check_needed, type: boolean, description: Whether the procedure calls for more proof}
    - {name: acknowledgement, type: string, description: A draft receipt for the requester}
  criteria:
    - Requests made in everyday words are recognised, and several in one message are all logged.
    - The response date comes from the supplied procedure, not from a remembered statute.
    - The acknowledgement neither grants nor refuses the request and discloses no personal data.

- id: legal/data-search-plan
  title: Where to look for a person's data
  department: legal
  description: Turn a logged request into search tasks for system owners, with retention conflicts left to counsel.
  inputs:
    - {name: scope, type: string, description: Whose data and which records}
    - {name: rights_invoked, type: array, items: string, description: What they asked for}
    - {name: data_inventory, type: string, description: Systems with their contents and owners and retention rules}
  outputs:
    - {name: searches, type: array, items: string, description: Each system with its owner and what to search by}
    - {name: out_of_scope, type: array, items: string, description: Systems skipped and why}
    - {name: for_counsel, type: array, items: string, description: Retention rules or other people's data that complicate it}
  criteria:
    - Every system in the inventory is either searched or skipped with a reason.
    - Tasks ask owners to locate data, not yet to delete or release it.
    - An erasure request that meets a retention rule is raised for counsel and not resolved.

- id: legal/processing-record
  title: Record of processing for a feature
  department: legal
  description: Extract from a product description how personal data flows, as groundwork for a privacy review.
  inputs:
    - {name: feature_description, type: string, description: What it does and collects}
    - {name: vendor_list, type: string, description: Outside services and where they operate, required: false}
  outputs:
    - name: data_items
      type: array
      description: Each kind of personal data
      fields:
        - {name: data, type: string, description: What is collected and from whom}
        - {name: purpose, type: string, description: What it is used for, required: false}
        - {name: retention, type: string, description: How long it is kept, required: false}
        - {name: sensitive, type: boolean, description: Whether it concerns matters such as health or children or precise location}
    - {name: recipients, type: array, items: string, description: Who else receives it and where}
    - {name: questions_for_product, type: array, items: string, description: What the description leaves out}
  criteria:
    - Device identifiers, network addresses and inferred attributes are counted as personal data.
    - An unstated purpose or retention period is null and prompts a question.
    - No lawful basis is chosen and no compliance verdict is given.

- id: legal/notice-coverage
  title: Check a privacy notice against practice
  department: legal
  description: Show counsel where what the company does with data is missing from, or at odds with, what it tells people.
  inputs:
    - {name: privacy_notice, type: string, description: The published text}
    - {name: practices, type: string, description: The data used with its purposes and recipients}
  outputs:
    - {name: disclosed, type: array, items: string, description: Practices with the passage that describes each}
    - {name: not_mentioned, type: array, items: string, description: Practices on which the notice is silent}
    - {name: contradicted, type: array, items: string, description: Practices with the promise that conflicts}
    - {name: draft_wording, type: string, description: Text for counsel to consider, required: false}
  criteria:
    - Each practice falls in exactly one list, and quoted passages are exact.
    - A disclosed kind of data put to an undisclosed purpose does not count as disclosed.
    - Draft wording describes the real practice, and the output never declares the notice lawful or unlawful.

- id: legal/outside-counsel-bill-review
  title: Review a law firm's time entries
  department: legal
  description: Mark time entries that depart from the billing guidelines, for the supervising lawyer to take up or let pass.
  inputs:
    - {name: time_entries, type: string, description: Dated entries with timekeeper and hours and rate}
    - {name: billing_guidelines, type: string, description: Agreed rates and what may not be billed}
  outputs:
    - name: queried
      type: array
      description: Entries to ask about
      fields:
        - {name: entry, type: string, description: Date and timekeeper}
        - {name: guideline, type: string, description: The rule that it departs from}
        - {name: amount, type: number, description: The sum in question, minimum: 0}
    - {name: total_queried, type: number, description: Sum of those amounts, minimum: 0}
    - {name: note_to_firm, type: string, description: A draft query, required: false}
  criteria:
    - Block billing, clerical work and duplicate attendance are queried only where the guidelines forbid them.
    - For an excess rate only the excess is in question, and no entry is counted twice.
    - The note asks for an explanation and does not announce a deduction.

- id: legal/board-resolution
  title: Draft a board resolution
  department: legal
  description: Put a proposed corporate action into the form of a resolution, for counsel to settle before directors see it.
  inputs:
    - {name: proposed_action, type: string, description: The company and what the board is asked to authorise}
    - {name: governing_extract, type: string, description: Bylaw provisions on quorum and approval, required: false}
    - {name: declared_interests, type: string, description: Directors with a stake in the matter, required: false}
  outputs:
    - {name: resolution, type: string, description: Recitals and operative paragraphs}
    - {name: blanks, type: array, items: string, description: Bracketed details still to supply}
    - {name: points_for_counsel, type: array, items: string, description: Approval requirements to confirm}
  criteria:
    - The authority granted goes no further than the amounts and people in the proposal.
    - Votes, dates of adoption and signatures are left blank.
    - A declared interest is recited and raised for counsel, with no conclusion on validity.
