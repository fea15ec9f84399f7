"""Corrections to fields that code checks, through real evaluations."""

import json

from tests.support.provider import answer, cite

RULE = """
id: invoice
title: An invoice adds up
requires_human_approval: true
checks:
  - {id: readable, expect: It is an invoice., start_from: '*'}
  - id: adds-up
    expect: Net and tax make the total.
    probe: {builtin: fields.adds_up, options: {add: [net, tax], equals: total}}
fields:
  net: {type: decimal}
  tax: {type: decimal}
  total: {type: decimal}
"""
LINE = "Net 10.00, tax 2.00, total 12.00"


def test_code_checks_a_corrected_field_again(cli, prefect_api, provider, make_repo):
    misread = {"net": "10.00", "tax": "2.00", "total": "21.00"}
    provider.script = lambda request: answer(request, fields=misread, evidence=[cite("invoice.txt", 1, LINE)])
    source, pack = make_repo({"invoice.txt": LINE}), make_repo({"invoice.yaml": RULE})

    def evaluate():
        return json.loads(cli("evaluate", source, "--rules", pack, "--format", "json", *provider.flags).out)

    def correct(field, value):
        assert (
            cli(
                "review", "change", evaluation_id, f"invoice/fields/{field}", "--value", value, "--reason", "Read."
            ).code
            == 0
        )
        return {
            entry["subject"]: entry["status"] for entry in json.loads(cli("review", "list", "--format", "json").out)
        }

    first = evaluate()
    evaluation_id = first["evaluation_id"]
    assert first["rules"][0]["checks"][1]["status"] == "fail"
    assert correct("total", "12.00") == {"invoice/adds-up": "pass", "invoice/readable": "pass"}
    assert "Verdict: pass" in cli("review", "accept", evaluation_id, "invoice", "--reason", "Approved.").out

    second = evaluate()
    evaluation_id = second["evaluation_id"]
    assert (second["verdict"], second["rules"][0]["fields"]["total"]) == ("pass", "12.00")
    assert correct("tax", "3.00") == {"invoice/adds-up": "fail"}
    (source / "invoice.txt").unlink()
    assert correct("net", "9.00") == {"invoice/adds-up": "not_assessed"}
