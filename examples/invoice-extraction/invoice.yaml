id: invoice
title: An invoice is read exactly, and adds up
why: A misread amount or date gets paid as surely as a true one.
checks:
  - id: is-an-invoice
    expect: The document asks for payment for goods or services that were supplied.
    guidance: |
      Read the whole document. A quotation, a delivery note, an order confirmation and a statement of account are
      not invoices. Copy each field as the document gives it, even where its arithmetic is wrong: code checks that
      afterwards. Never work a value out or guess one. What the document does not state is null, and so is a date or
      an amount that it leaves open to two readings.
    fix: Ask the supplier for the invoice itself.
    start_from: '*'
  - id: unambiguous
    expect: No date or amount can be read in two ways.
    fix: Ask the supplier which is meant, and correct the field in review.
    probe: {builtin: notation.unambiguous}
  - id: complete
    expect: The invoice states its supplier, number, date, currency and total.
    fix: Ask the supplier for a complete invoice.
    probe:
      builtin: fields.present
      options: {names: [supplier, number, issue_date, currency, total]}
  - id: nothing-guessed
    expect: Each extracted value is written in the invoice.
    fix: Correct the field in review.
    probe:
      builtin: fields.as_written
      options:
        names: [supplier, number, issue_date, due_date, line_items.unit_price, line_items.amount, subtotal, discount,
                shipping, tax, total]
  - id: lines-multiply
    expect: On each line, quantity times unit price is the amount.
    fix: Correct the field in review, or ask the supplier for a corrected invoice.
    probe:
      builtin: fields.multiplies
      options: {factors: [line_items.quantity, line_items.unit_price], equals: line_items.amount}
  - id: lines-add-up
    expect: The lines add up to the subtotal.
    fix: Correct the field in review, or ask the supplier for a corrected invoice.
    probe:
      builtin: fields.adds_up
      options: {add: [line_items.amount], equals: subtotal}
  - id: total-adds-up
    expect: The lines, shipping and tax, less any discount, add up to the total.
    severity: critical
    fix: Correct the field in review, or ask the supplier for a corrected invoice.
    probe:
      builtin: fields.adds_up
      options: {add: [line_items.amount, shipping, tax], subtract: [discount], equals: total}
  - id: dates-in-order
    expect: Payment is not due before the invoice was issued.
    fix: Check which of the day and the month comes first.
    probe:
      builtin: fields.in_order
      options: {names: [issue_date, due_date]}
fields:
  supplier: {type: text, description: 'The name of whoever is to be paid, as written.', max: 200}
  number: {type: text, description: 'The invoice number, as written.', max: 60}
  issue_date: {type: date, description: The date of the invoice.}
  due_date: {type: date, description: 'The date by which to pay. Null if only terms such as "net 30" are given.'}
  currency: {type: text, description: 'The ISO 4217 code. Null if only a sign such as $ is given.', min: 3, max: 3}
  line_items:
    type: list
    description: Each charged line, in order. Shipping, discounts and tax have fields of their own.
    max: 200
    items:
      type: object
      fields:
        description: {type: text, required: true}
        quantity: decimal
        unit_price: decimal
        amount: decimal
  subtotal: {type: decimal, description: The sum of the lines as the invoice states it.}
  discount: {type: decimal, description: 'A discount on the whole invoice, as a positive amount.', min: 0}
  shipping: {type: decimal, description: A charge for delivery that is not one of the lines.}
  tax: {type: decimal, description: Tax added on top of the lines. Null if their prices include it.}
  total: {type: decimal, description: The amount of the invoice with tax.}
