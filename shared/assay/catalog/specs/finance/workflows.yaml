- kind: workflow
  id: finance/process-supplier-invoice
  title: Process a supplier invoice
  department: finance
  starter: true
  description: >-
    Capture an invoice and match it to the order and the goods received. When they disagree, draft a query
    to the supplier. A person decides whether to pay.
  inputs:
    - {name: invoice_text, type: string, description: The invoice}
    - {name: purchase_order, type: string, description: What was ordered}
    - {name: goods_receipt, type: string, description: What arrived}
    - {name: tolerance_percent, type: number, description: Price difference to ignore, minimum: 0, required: false}
  outputs:
    - {name: matches, type: boolean, description: Whether the three documents agree}
    - {name: overbilled_amount, type: number, description: The excess billed}
    - {name: invoice_anomalies, type: array, items: string, description: Faults within the invoice itself}
    - {name: supplier_query, type: string, description: The message to send, required: false}
  criteria:
    - Quantities and prices in the query are those on the original documents.
    - A query is drafted exactly when the match fails.
    - The overbilled amount can be derived from the differences that the query describes.
  recipes: [finance/invoice-capture, finance/three-way-match, finance/supplier-query]
  steps:
    - id: capture
      recipe: finance/invoice-capture
      with: {invoice_text: input.invoice_text}
    - id: match
      recipe: finance/three-way-match
      with:
        invoice_lines: steps.capture.lines
        purchase_order: input.purchase_order
        goods_receipt: input.goods_receipt
        tolerance_percent: input.tolerance_percent
    - id: query
      recipe: finance/supplier-query
      when: "steps.match.matches == `false`"
      with:
        supplier: steps.capture.supplier
        discrepancies: steps.match.discrepancies
        invoice_number: steps.capture.invoice_number
  returns:
    matches: steps.match.matches
    overbilled_amount: steps.match.overbilled_amount
    invoice_anomalies: steps.capture.anomalies
    supplier_query: steps.query.message

- kind: workflow
  id: finance/month-end-commentary
  title: Month-end commentary
  department: finance
  starter: true
  description: >-
    Explain the variance on each of up to five budget lines, then condense the explanations into one note
    for managers.
  inputs:
    - {name: period, type: string, description: The month reported}
    - name: lines
      type: array
      description: Budget lines to explain
      max_items: 5
      fields:
        - {name: line_name, type: string, description: The line and whether it is income or cost}
        - {name: owner_notes, type: string, description: The budget holder's explanation, required: false}
        - {name: budget, type: number, description: Planned}
        - {name: actual, type: number, description: Recorded}
    - {name: materiality, type: number, description: Smallest variance worth mentioning, minimum: 0, required: false}
  outputs:
    - {name: variances, type: array, items: number, description: Actual less budget for each line}
    - {name: adverse_lines, type: array, items: string, description: Commentary on lines that hurt profit}
    - {name: note, type: string, description: The note for managers}
    - {name: open_questions, type: array, items: string, description: What budget holders must still explain}
  criteria:
    - Each figure in the note keeps the size and direction of its line's variance.
    - A cause stays attached to the line whose owner gave it.
    - A variance that nobody explained is not given a cause in the note.
  recipes: [finance/variance-commentary, finance/monthly-results-note]
  steps:
    - id: explain
      recipe: finance/variance-commentary
      for_each: input.lines
      max_items: 5
      with: {line_name: item.line_name, budget: item.budget, actual: item.actual, owner_notes: item.owner_notes}
    - id: summarise
      recipe: finance/monthly-results-note
      with: {period: input.period, line_commentaries: "steps.explain[*].commentary", materiality: input.materiality}
  returns:
    variances: "steps.explain[*].variance"
    adverse_lines: "steps.explain[?direction == 'adverse'].commentary"
    note: steps.summarise.note
    open_questions: steps.summarise.questions_for_owners

- kind: workflow
  id: finance/prepare-expense-report
  title: Prepare an expense report for its approver
  department: finance
  starter: true
  description: >-
    Check each of up to five expenses against the policy, and suggest a ledger account for each.
    The approver sees the notes and the total over limits, and makes the decision.
  inputs:
    - {name: expenses, type: array, items: string, description: The claim lines, max_items: 5}
    - {name: policy, type: string, description: The expense policy}
    - {name: chart_of_accounts, type: string, description: Accounts for expenses}
    - {name: trip_context, type: string, description: Destination and purpose, required: false}
  outputs:
    - {name: notes, type: array, items: string, description: The policy note for each expense}
    - {name: accounts, type: array, items: string, description: The suggested account for each}
    - {name: total_over_limits, type: number, description: Sum of the amounts over limit}
  criteria:
    - Notes and accounts follow the order of the expenses, and agree on what each one was.
    - The total equals the excesses described in the notes.
    - No expense is called approved or denied.
  recipes: [finance/expense-line-check, finance/ledger-coding]

- kind: workflow
  id: finance/chase-overdue-account
  title: Chase an overdue account
  department: finance
  description: >-
    Age a customer's account. When an undisputed amount is overdue, draft a reminder from the open invoices
    at the stage that the credit controller chose; otherwise write nothing to the customer.
  inputs:
    - {name: account_ledger, type: string, description: Invoices and payments and disputes}
    - {name: as_of, type: string, description: Today's date}
    - {name: stage, type: string, description: How firm to be, enum: [courtesy, second, final]}
    - {name: payment_terms, type: string, description: How to pay and agreed consequences, required: false}
  outputs:
    - {name: overdue_undisputed, type: number, description: What can be chased}
    - {name: unallocated_payments, type: array, items: string, description: Receipts to check before sending}
    - {name: letter, type: string, description: The reminder, required: false}
  criteria:
    - The letter asks for exactly the overdue undisputed total.
    - An invoice disputed in the ledger is not chased.
    - An account with nothing to chase gets no letter.
  recipes: [finance/receivables-ageing, finance/payment-reminder]

- kind: workflow
  id: finance/close-the-bank-account
  title: Month-end bank close
  department: finance
  description: >-
    Reconcile the bank statement to the cash book. When the bank shows lines that the books lack, draft one
    journal that records them all, for an accountant to review.
  inputs:
    - {name: bank_statement, type: string, description: Bank lines and closing balance}
    - {name: cash_book, type: string, description: Ledger entries and closing balance}
    - {name: chart_of_accounts, type: string, description: Accounts that may be used}
    - {name: period_end, type: string, description: Last day of the month, required: false}
  outputs:
    - {name: outstanding_items, type: array, items: string, description: Entries that have not reached the bank}
    - {name: unexplained_difference, type: number, description: What is left to investigate}
    - name: journal
      type: array
      description: The proposed entry
      required: false
      fields:
        - {name: account, type: string, description: Code and name}
        - {name: amount, type: number, description: A positive amount}
        - {name: side, type: string, description: Which side, enum: [debit, credit]}
  criteria:
    - The journal records the bank-only lines at their statement amounts, with receipts debiting cash.
    - Outstanding items, already in the books, are not journalled again.
    - An unexplained difference is not written off in the journal.
  recipes: [finance/bank-reconciliation, finance/journal-draft]
