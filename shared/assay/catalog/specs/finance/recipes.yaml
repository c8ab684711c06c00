- id: finance/invoice-capture
  title: Capture a supplier invoice
  department: finance
  starter: true
  description: Read an invoice's text into fields for a clerk to post, and check its arithmetic.
  inputs:
    - {name: invoice_text, type: string, description: The invoice as text}
    - {name: number_format, type: string, description: How this supplier writes dates and decimals, required: false}
  outputs:
    - {name: supplier, type: string, description: Who issued it}
    - {name: invoice_number, type: string, description: Its reference as printed, required: false}
    - name: lines
      type: array
      description: What is billed
      fields:
        - {name: item, type: string, description: The goods or service}
        - {name: quantity, type: number, description: Units billed}
        - {name: unit_price, type: number, description: Price of one before tax}
    - {name: total_due, type: number, description: The total as printed, required: false}
    - {name: anomalies, type: array, items: string, description: Sums that do not add up and unreadable values}
  criteria:
    - The supplier is the issuer, not the customer, and the invoice number is not the order number.
    - A printed total that disagrees with the lines and tax is kept as printed and reported as an anomaly.
    - Decimal commas and thousands separators are read correctly, and a missing value is null.

- id: finance/three-way-match
  title: Three-way match
  department: finance
  starter: true
  description: Compare billed lines with the order and the goods received. A person decides whether to pay.
  inputs:
    - name: invoice_lines
      type: array
      description: What is billed
      fields:
        - {name: item, type: string, description: The goods or service}
        - {name: quantity, type: number, description: Units billed}
        - {name: unit_price, type: number, description: Price of one before tax}
    - {name: purchase_order, type: string, description: Quantities and prices ordered}
    - {name: goods_receipt, type: string, description: What arrived}
    - {name: tolerance_percent, type: number, description: Price difference to ignore, minimum: 0, required: false}
  outputs:
    - {name: matches, type: boolean, description: Whether all three documents agree}
    - {name: discrepancies, type: array, items: string, description: Each difference with the figures from each document}
    - {name: overbilled_amount, type: number, description: Billed beyond what arrived at the ordered price, minimum: 0}
  criteria:
    - Quantities are checked against the receipt and prices against the order.
    - Price differences within the tolerance are ignored, and with none given any difference counts.
    - The match is true exactly when there are no discrepancies, and payment is neither approved nor refused.

- id: finance/supplier-query
  title: Query to a supplier
  department: finance
  starter: true
  description: Draft a message, for a clerk to send, that asks a supplier to explain or correct a bill.
  inputs:
    - {name: supplier, type: string, description: Who billed}
    - {name: discrepancies, type: array, items: string, description: What does not agree}
    - {name: invoice_number, type: string, description: The bill in question, required: false}
  outputs:
    - {name: subject, type: string, description: Subject line with the reference}
    - {name: message, type: string, description: The query}
    - {name: documents_requested, type: array, items: string, description: Such as a credit note or proof of delivery}
  criteria:
    - Each discrepancy is set out with its figures unchanged.
    - The document requested suits the kind of discrepancy.
    - The message alleges no bad faith and neither promises nor refuses payment.

- id: finance/expense-line-check
  title: Check an expense against policy
  department: finance
  starter: true
  description: Point an approver to the policy rules that one expense touches. It does not approve or deny the claim.
  inputs:
    - {name: expense, type: string, description: The claim line and what its receipt shows}
    - {name: policy, type: string, description: Limits and evidence required}
    - {name: trip_context, type: string, description: Destination and dates and purpose, required: false}
  outputs:
    - {name: flag, type: string, description: What the approver should know, enum: [nothing_noted, over_limit, excluded_item, evidence_missing, policy_silent]}
    - {name: note, type: string, description: The expense and the rule and how they compare}
    - {name: amount_over_limit, type: number, description: Zero when no limit is exceeded, minimum: 0}
  criteria:
    - Per-person and per-night limits are multiplied out before comparing.
    - The note cites a rule from the supplied policy, or says that there is none.
    - The note gives no verdict on the claim or on the claimant's honesty.

- id: finance/ledger-coding
  title: Suggest a ledger account
  department: finance
  starter: true
  description: Suggest where a transaction belongs in the chart of accounts, for a bookkeeper to confirm.
  inputs:
    - {name: transaction, type: string, description: Payee and amount and purpose}
    - {name: chart_of_accounts, type: string, description: Codes with their meanings and thresholds}
    - {name: past_codings, type: string, description: How similar items were booked, required: false}
  outputs:
    - {name: account, type: string, description: Suggested code and name or the word unassigned}
    - {name: runner_up, type: string, description: Another plausible account, required: false}
    - {name: reason, type: string, description: The fact that separates them}
    - {name: certainty, type: string, description: How sure the suggestion is, enum: [clear, judgement_call, insufficient_detail]}
  criteria:
    - Any account named exists in the supplied chart.
    - The coding follows what was bought, not merely who sold it.
    - A capitalisation or prepayment threshold in the chart is applied, even against past codings.

- id: finance/variance-commentary
  title: Budget variance commentary
  department: finance
  starter: true
  description: Explain one budget line's result, separating what is explained from what is not.
  inputs:
    - {name: line_name, type: string, description: The line and whether it is income or cost}
    - {name: budget, type: number, description: The planned amount}
    - {name: actual, type: number, description: The recorded amount}
    - {name: owner_notes, type: string, description: The budget holder's explanations, required: false}
  outputs:
    - {name: variance, type: number, description: Actual less budget}
    - {name: direction, type: string, description: Effect on profit, enum: [favourable, adverse, none]}
    - {name: commentary, type: string, description: The line by name with its figures and causes, max_length: 500}
    - {name: unexplained, type: number, description: The part of the variance with no quantified cause}
  criteria:
    - Cost above budget is adverse and income above budget is favourable.
    - Quantified causes and the unexplained part add up to the variance.
    - Causes come only from the notes, and a timing difference is not called a saving.

- id: finance/monthly-results-note
  title: Monthly results note
  department: finance
  starter: true
  description: Condense line-by-line commentary into a note for managers outside finance.
  inputs:
    - {name: period, type: string, description: The month reported}
    - {name: line_commentaries, type: array, items: string, description: What happened on each line}
    - {name: materiality, type: number, description: Smallest variance worth mentioning, minimum: 0, required: false}
  outputs:
    - {name: headline, type: string, description: The month in one sentence}
    - {name: note, type: string, description: The largest movements first, max_length: 1200}
    - {name: questions_for_owners, type: array, items: string, description: Variances still lacking a cause}
  criteria:
    - Movements are ordered by size, and those under any materiality level are omitted.
    - Offsetting variances are both shown, not netted away.
    - The note claims no overall profit figure that the supplied lines cannot give.

- id: finance/bank-reconciliation
  title: Bank reconciliation
  department: finance
  starter: true
  description: Pair bank lines with cash book entries and list what is left over for an accountant to resolve.
  inputs:
    - {name: bank_statement, type: string, description: Bank lines with the closing balance}
    - {name: cash_book, type: string, description: Ledger entries with the closing balance}
  outputs:
    - {name: matched, type: array, items: string, description: Each pairing with its amount}
    - {name: bank_only, type: array, items: string, description: Bank lines missing from the books with date and amount}
    - {name: books_only, type: array, items: string, description: Entries that have not reached the bank}
    - {name: unexplained_difference, type: number, description: What remains between the balances after those items}
  criteria:
    - Every line on either side is used exactly once.
    - One deposit that covers several entries is matched to them together, and near amounts are not forced to match.
    - A remaining difference is reported, not absorbed into an invented item.

- id: finance/journal-draft
  title: Draft a journal entry
  department: finance
  starter: true
  description: Propose the double entry for an event, for an accountant to review and post.
  inputs:
    - {name: event, type: string, description: What happened with amounts and dates}
    - {name: chart_of_accounts, type: string, description: Accounts that may be used}
    - {name: period_end, type: string, description: Last day of the period being closed, required: false}
  outputs:
    - name: entries
      type: array
      description: Lines of the journal
      fields:
        - {name: account, type: string, description: Code and name}
        - {name: amount, type: number, description: A positive amount, minimum: 0}
        - {name: side, type: string, description: Which side, enum: [debit, credit]}
    - {name: narration, type: string, description: Why the entry is made and how the amount was reached}
    - {name: reverses, type: boolean, description: Whether it should reverse next period}
    - {name: support_needed, type: array, items: string, description: Documents for the reviewer}
  criteria:
    - Debits equal credits, and every account is in the chart.
    - Only the share of a cost that belongs to the period is charged to it.
    - An estimated amount is called an estimate in the narration.

- id: finance/receivables-ageing
  title: Age a customer's account
  department: finance
  description: Work out what a customer owes and how late it is, as background for a credit controller.
  inputs:
    - {name: account_ledger, type: string, description: Invoices with due dates and any payments or disputes}
    - {name: as_of, type: string, description: The date to age to}
  outputs:
    - name: open_invoices
      type: array
      description: Invoices with a balance
      fields:
        - {name: reference, type: string, description: The invoice number}
        - {name: balance, type: number, description: Amount unpaid}
        - {name: days_overdue, type: integer, description: Zero if not yet due, minimum: 0}
        - {name: disputed, type: boolean, description: Whether the customer contests it}
    - {name: overdue_undisputed, type: number, description: Total that is late and not contested, minimum: 0}
    - {name: unallocated_payments, type: array, items: string, description: Receipts that name no invoice}
  criteria:
    - Lateness is counted from the due date, not the invoice date.
    - Part payments and credit notes reduce the invoice that they name, and settled invoices are absent.
    - The total includes only balances that are overdue and undisputed.

- id: finance/payment-reminder
  title: Payment reminder
  department: finance
  description: Draft a reminder at the firmness that the credit controller has chosen.
  inputs:
    - {name: open_items, type: string, description: Unpaid invoices with balances and lateness}
    - {name: stage, type: string, description: How firm to be, enum: [courtesy, second, final]}
    - {name: payment_terms, type: string, description: How to pay and agreed consequences of lateness, required: false}
  outputs:
    - {name: letter, type: string, description: The reminder}
    - {name: amount_requested, type: number, description: The sum that it asks for, minimum: 0}
    - {name: held_back, type: array, items: string, description: Invoices not chased and why}
  criteria:
    - Disputed invoices and those not yet due are held back, and the amount requested is the sum of the rest.
    - No fee, suspension or legal step is mentioned unless the terms provide for it.
    - The letter lists each chased invoice and invents no bank details.

- id: finance/weekly-cash-forecast
  title: Short-term cash forecast
  department: finance
  description: Roll cash forward week by week so that a treasurer can see the low point.
  inputs:
    - {name: opening_cash, type: number, description: Balance at the start of week one}
    - {name: expected_flows, type: string, description: Receipts and payments with their timing}
    - {name: weeks, type: integer, description: How far to look, minimum: 1, maximum: 13}
    - {name: minimum_balance, type: number, description: The buffer to stay above, required: false}
  outputs:
    - {name: closing_balances, type: array, items: number, description: Cash at the end of each week}
    - {name: lowest_balance, type: number, description: The smallest closing balance}
    - {name: first_shortfall_week, type: integer, description: First week under the buffer or under zero if there is none, required: false}
    - {name: assumptions, type: array, items: string, description: How uncertain or undated flows were treated}
  criteria:
    - There is one balance for each week, equal to the one before plus that week's net flow.
    - Recurring payments repeat at their stated interval.
    - Doubtful receipts are named in the assumptions, and no borrowing or delayed payment is assumed.

- id: finance/deferred-revenue-schedule
  title: Straight-line revenue schedule
  department: finance
  description: Spread a prepaid contract over its term under the company's stated policy, for a controller to review.
  inputs:
    - {name: contract_terms, type: string, description: Fees billed with service dates}
    - {name: recognition_policy, type: string, description: How the company spreads each kind of fee}
    - {name: reporting_date, type: string, description: The date to report at}
  outputs:
    - {name: recognised_to_date, type: number, description: Revenue earned by that date}
    - {name: deferred_balance, type: number, description: Billed and not yet earned}
    - {name: working, type: array, items: string, description: The calculation for each fee}
    - {name: judgement_points, type: array, items: string, description: Terms that the policy does not settle}
  criteria:
    - Recognised and deferred amounts add up to the fees billed.
    - Recognition starts with the service, not with signature or payment.
    - Refund rights, free months and bundles that the policy omits are raised, with no opinion on accounting standards.

- id: finance/payment-change-warning-signs
  title: Warning signs in a bank detail change
  department: finance
  description: List the signs of payment fraud in a request to change a supplier's bank details. A person verifies and decides.
  inputs:
    - {name: request_email, type: string, description: The message with its sender and reply address}
    - {name: supplier_record, type: string, description: Contacts and bank country on file}
    - {name: verification_procedure, type: string, description: The company's own checks, required: false}
  outputs:
    - {name: warning_signs, type: array, items: string, description: Each sign with the text that shows it}
    - {name: consistent_details, type: array, items: string, description: What agrees with the record}
    - {name: verification_steps, type: array, items: string, description: What to do before any change, min_items: 1}
  criteria:
    - Lookalike domains, a different reply address, urgency and secrecy are caught when present.
    - Verification uses contact details on file, never those in the request.
    - The request is never declared genuine or fraudulent, and verification is advised even with no signs.

- id: finance/price-volume-bridge
  title: Price and volume bridge
  department: finance
  description: Split a change in revenue into what came from price and what came from units sold.
  inputs:
    - name: products
      type: array
      description: Sales in two periods
      min_items: 1
      fields:
        - {name: product, type: string, description: Its name}
        - {name: old_units, type: number, description: Units in the earlier period, minimum: 0}
        - {name: old_price, type: number, description: Earlier price, minimum: 0}
        - {name: new_units, type: number, description: Units in the later period, minimum: 0}
        - {name: new_price, type: number, description: Later price, minimum: 0}
    - {name: currency, type: string, description: Currency for the narrative, required: false}
  outputs:
    - {name: revenue_change, type: number, description: Later revenue less earlier}
    - {name: volume_effect, type: number, description: Change in units at old prices}
    - {name: price_effect, type: number, description: Change in prices at new units}
    - {name: narrative, type: string, description: Which products drove each effect}
  criteria:
    - The two effects are summed product by product and add up to the revenue change.
    - The narrative names the product with the largest movement and gets its direction right.
    - The narrative does not claim that a price change caused a volume change.

- id: finance/spreadsheet-formula-review
  title: Review a model's formulas
  department: finance
  description: Look for mechanical errors in a budget spreadsheet from a listing of its cells.
  inputs:
    - {name: cells, type: string, description: Cell addresses with labels and formulas}
    - {name: intended_logic, type: string, description: What the sheet should calculate, required: false}
  outputs:
    - name: faults
      type: array
      description: Errors found
      fields:
        - {name: cell, type: string, description: Its address}
        - {name: corrected_formula, type: string, description: What it should hold}
        - {name: kind, type: string, description: The error, enum: [short_range, typed_over, wrong_reference, sign, units, circular]}
    - {name: affected_results, type: array, items: string, description: Totals that inherit an error}
    - {name: not_checked, type: array, items: string, description: References to cells outside the listing}
  criteria:
    - Each fault names a listed cell, and its correction is a valid formula.
    - A formula that breaks the pattern of its row, or a sum that misses a line, is found.
    - Labelled input cells are not reported as typed over, and business assumptions are not second-guessed.

- id: finance/audit-request-tracker
  title: Track an auditor's requests
  department: finance
  description: Match the documents gathered so far to an auditor's request list. Whether they suffice is the auditor's call.
  inputs:
    - {name: requests, type: array, items: string, description: What the auditor asked for, min_items: 1}
    - {name: documents, type: string, description: Files on hand with their periods and sign-offs}
    - {name: owners, type: string, description: Who looks after each area, required: false}
  outputs:
    - name: tracker
      type: array
      description: One row for each request
      fields:
        - {name: request, type: string, description: As asked}
        - {name: document, type: string, description: The file that responds, required: false}
        - {name: status, type: string, description: Progress, enum: [on_hand, partial, missing]}
    - {name: chase_list, type: array, items: string, description: What is still needed and from whom}
    - {name: unrequested, type: array, items: string, description: Files that answer no request}
  criteria:
    - A document for the wrong period or without a requested sign-off is not on hand.
    - Every partial or missing request is on the chase list.
    - Nothing suggests creating or backdating evidence.
