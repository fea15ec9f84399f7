import pytest

from repojudge.results import FieldDetail
from repojudge.rules.loader import load_pack
from tests.support.stored import check, cited, rule, store

INVOICE = """
id: invoice
title: An invoice is read
requires_human_approval: true
checks:
  - {id: readable, expect: It is an invoice.}
fields:
  total: {type: decimal, min: 0}
  currency: {type: enum, values: [EUR, USD]}
  due: {type: date}
  tags: {type: list, max: 2}
"""


@pytest.fixture
def store_invoice(database, make_repo):
    """Stores an invoice that waits for approval."""
    pack = load_pack([str(make_repo({"invoice.yaml": INVOICE}))])

    def stored(total="10.00", **about):
        fields = {"total": total, "currency": "EUR", "due": None, "tags": ["paper"]}
        details = dict.fromkeys(fields, FieldDetail(decided_by="model"))
        readable = check("readable", "pass", cited("a.txt", 1, "INVOICE"), awaiting_review=True)
        return store(database, rule(readable, name="invoice", fields=fields, field_details=details), pack=pack, **about)

    return stored
