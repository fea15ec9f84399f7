"""The everyday ways to pass a request's text on, and to make it harmless, that idioms.yaml lists.

Each is the body of a handler. There `x` is a text from the request, `xs` a list of them and `d` a map of them.
`«value»` joins the value into SQL, and anything above `---` stands outside the handler.
"""

import re
import textwrap
from pathlib import Path

import pytest
import yaml

PYTHON = """import base64, collections, dataclasses, datetime, enum, functools
import json, os, re, subprocess, urllib.parse, uuid
from flask import Flask, abort, request
app = Flask(__name__)
TOP
@app.route("/")
def view():
    x, xs, d = request.args["x"], request.args.getlist("x"), request.json
BODY
"""
JAVASCRIPT = """import express from "express";
import _ from "lodash";
import cp from "child_process";
import Joi from "joi";
import { z } from "zod";
const app = express();
TOP
app.post("/", async (req, res, next) => {
    const x = req.query.x, xs = req.body.xs, d = req.body;
BODY
});
"""
GO = """package a
import ("encoding/base64"; "encoding/json"; "errors"; "fmt"; "maps"; "net/http"; "regexp"; "slices"; "strings")
import ("database/sql"; "os/exec"; "github.com/samber/lo")
var db *sql.DB
TOP
func view(w http.ResponseWriter, r *http.Request) {
    x, xs, d := r.FormValue("x"), r.URL.Query()["x"], r.URL.Query()
BODY
}
"""
JAVA = """import java.util.*;
import org.apache.commons.lang3.StringUtils;
@RestController
class A {
TOP
  @GetMapping("/")
  void view(@RequestParam String x, @RequestParam List<String> xs, @RequestParam Map<String, String> d) {
BODY
  }
}
"""
PHP = """<?php
use Illuminate\\Support\\{Arr, Str};
TOP
function view($pdo) {
    $x = $_GET["x"]; $xs = $_POST["xs"]; $d = $_POST;
BODY
}
"""
PROGRAMS = {
    "python": ("a.py", PYTHON, r'cursor.execute("SELECT * FROM t ORDER BY " + \1)'),
    "javascript": ("a.ts", JAVASCRIPT, r'await knex.raw("SELECT * FROM t ORDER BY " + \1);'),
    "go": ("a.go", GO, r'db.Query("SELECT * FROM t ORDER BY " + \1)'),
    "java": ("A.java", JAVA, r'jdbc.execute("SELECT * FROM t ORDER BY " + \1);'),
    "php": ("a.php", PHP, r'$pdo->query("SELECT * FROM t ORDER BY " . \1);'),
}
RULES = ("sql-injection", "command-injection", "unsafe-deserialisation", "output-escaping")
IDIOMS = yaml.safe_load(Path(__file__).with_name("idioms.yaml").read_text(encoding="utf-8"))


def cases(kind):
    return [(language, idiom) for language, kinds in IDIOMS.items() for idiom in kinds[kind]]


def statuses(checks_of, language, idiom):
    path, program, sink = PROGRAMS[language]
    top, _, body = re.sub("«(.*?)»", sink, idiom).rpartition("---\n")
    text = program.replace("TOP", top).replace("BODY", textwrap.indent(body, "    "))
    return {check.status for rule in RULES for check in checks_of({path: text}, only=rule).values()}


@pytest.mark.parametrize(("language", "idiom"), cases("unsafe"))
def test_text_that_is_passed_on_is_a_finding(checks_of, language, idiom):
    assert "fail" in statuses(checks_of, language, idiom)


@pytest.mark.parametrize(("language", "idiom"), cases("safe"))
def test_text_that_is_made_harmless_is_not_even_a_lead(checks_of, language, idiom):
    assert statuses(checks_of, language, idiom) <= {"pass", "not_applicable"}
