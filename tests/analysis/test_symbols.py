"""A call resolves to its definitions, in every language's way of sharing code."""

import pytest

from repojudge.analysis.core import Analysis
from repojudge.analysis.solver import Solver
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax import index_syntax
from repojudge.source.snapshot import snapshot_of

GO_MODULE = {"go.mod": "module example.com/shop\n"}
CASES = {
    "a re-export under another name": (
        {
            "app/main.py": "from app import store\nstore.look(1)",
            "app/store/__init__.py": "from .items import find as look",
            "app/store/items.py": "def find(a): pass",
        },
        ["app/store/items.py find"],
    ),
    "a package with no __init__ and a star": (
        {"app/main.py": "import app.a\napp.a.look(1)", "app/a.py": "from app.b import *", "app/b.py": "def look(a): 1"},
        ["app/b.py look"],
    ),
    "an inherited method of a module's object": (
        {
            "main.py": "from shop import items\nitems.look(1)",
            "shop.py": "from base import Base\nclass Items(Base): pass\nitems = Items()",
            "base.py": "class Base:\n  def look(self, a): pass\nclass Other:\n  def look(self, a): pass",
        },
        ["base.py Base.look"],
    ),
    "a field that a constructor is given": (
        {
            "main.py": "class S:\n  def __init__(self, x): self.y = x\n  def go(self): self.y.look(1)",
            "wire.py": "from main import S\nclass A:\n  def look(self, a): 1\nclass B:\n  def look(self, a): 1\nS(B())",
        },
        ["wire.py B.look"],
    ),
    "an annotated dependency": (
        {
            "main.py": "from deps import Dep\ndef view(x: Dep): x.look(1)",
            "deps.py": "from typing import Annotated\nclass A:\n  def look(self, a): 1\n"
            "class B:\n  def look(self, a): 1\nDep = Annotated[A, 1]",
        },
        ["deps.py A.look"],
    ),
    "a library's object": (
        {"main.py": "import lib\ndef go(x: lib.Thing): x.look(1)\nclass A:\n  def look(self, a): pass"},
        [],
    ),
    "barrels": (
        {
            "src/main.ts": "import { look } from './q'; look(1)",
            "src/q/index.ts": "export * from './a'",
            "src/q/a.ts": "export { default as look } from './b.impl'",
            "src/q/b.impl.ts": "export default async function find(a) {}",
        },
        ["src/q/b.impl.ts find"],
    ),
    "CommonJS": (
        {
            "main.js": "const { look } = require('./a'); look(1)",
            "a.js": "const find = (a) => a; module.exports = { look: find }",
        },
        ["a.js find"],
    ),
    "a default object": (
        {"main.js": "import db from './a'; db.look(1)", "a.js": "function look(a) {}\nexport default { look }"},
        ["a.js look"],
    ),
    "an injected service": (
        {
            "main.ts": "import { A } from './a'; class C { constructor(private x: A) {} go() { this.x.look(1) } }",
            "a.ts": "export class A { look(a) {} } class B { look(a) {} }",
        },
        ["a.ts A.look"],
    ),
    "a Go field, with the method in another file": (
        {
            **GO_MODULE,
            "main.go": 'package main\nimport "example.com/shop/db"\ntype h struct { s *db.Store }\n'
            "func (x *h) Go() { x.s.New().look(1) }",
            "db/a.go": "package db\ntype Store struct{}\ntype Q struct{}\nfunc (s *Store) New() *Q { return nil }",
            "db/b.go": "package db\nfunc (q *Q) look(a int) {}\nfunc (s *Store) look(a int) {}",
        },
        ["db/b.go Q.look"],
    ),
    "a Go interface": (
        {
            **GO_MODULE,
            "main.go": "package main\ntype R interface { look(int) }\nfunc Go(r R) { r.look(1) }",
            "db/a.go": "package db\ntype S struct{}\nfunc (s S) look(a int) {}",
        },
        ["db/a.go S.look"],
    ),
    "a Java interface, with overloads": (
        {
            "a/main/C.java": "package main; import db.*; class C { R r; void go() { r.look(1); } }",
            "a/db/R.java": "package db; public interface R { void look(int a); }",
            "a/db/S.java": "package db; class S implements R { public void look(int a) {} void look() {} }",
            "a/db/T.java": "package db; class T { public void look(int a) {} }",
        },
        ["a/db/R.java R.look", "a/db/S.java S.look"],
    ),
    "a PHP trait, statically": (
        {
            "main.php": "<?php use App\\Db\\Items; Items::look(1);",
            "a.php": "<?php namespace App\\Db; class Items { use Finds; }",
            "b.php": "<?php namespace App\\Db; trait Finds { static function look($a) {} }",
        },
        ["b.php Finds.look"],
    ),
    "a field that is named after its class": (
        {
            "main.php": "<?php class C { function go() { $this->userModel->look(1); } }",
            "a.php": "<?php class UserModel { function look($a) {} } class TaskModel { function look($a) {} }",
        },
        ["a.php UserModel.look"],
    ),
}


def analysed(files):
    snapshot = snapshot_of(files)
    return Analysis(snapshot, index_syntax(snapshot))


@pytest.mark.parametrize("name", CASES)
def test_a_call_and_its_targets_find_each_other(name):
    files, expected = CASES[name]
    analysis = analysed(files)
    file = next(file for path, file in analysis.syntax.files.items() if "main" in path)
    call = next(call for call in file.calls if call.name == "look")
    targets = symbols(analysis).resolved(file, call)
    assert sorted(f"{each.definition.file.path} {each.definition.function.label}" for each in targets) == expected
    for target in targets:
        assert target.sure
        assert [site.call for site in symbols(analysis).callers(target.definition)] == [call]


def test_a_method_that_only_its_name_speaks_for_is_not_sure():
    analysis = analysed({"a.py": "class A:\n  def look(self, a): 1\ndef go(x): x.look(1)"})
    assert [site.target.sure for site in symbols(analysis).callers(Definition(analysis.syntax.files["a.py"], 0))] == [
        False
    ]


def test_a_librarys_object_keeps_its_name_in_other_files():
    analysis = analysed(
        {"a.py": "from b import db\ndb.execute(1)", "b.py": "import sqlite3\ndb = sqlite3.connect('x')"}
    )
    file = analysis.syntax.files["a.py"]
    assert symbols(analysis).external_names(file, file.calls[0]) == ["sqlite3.connect.execute"]
    assert [each.assignment.line for each in symbols(analysis).variables(file, file.calls[0].receiver)] == [2]


def test_definitions_that_refer_to_each_other_resolve_to_nothing():
    analysis = analysed({"a.py": "from b import x\nclass A(A): pass\nx.f(A().g())", "b.py": "from a import x"})
    file = analysis.syntax.files["a.py"]
    assert [symbols(analysis).targets(file, call) for call in file.calls] == [[], [], []]


def test_the_solver_completes_cycles_and_long_chains_and_stops_at_its_limit():
    def reach(number, size):
        return {number % 3} | (yield reach, (number + 1) % size, size)

    solver = Solver(set(), set.__eq__, {"cut"}, 9000)
    assert [solver.solve((reach, start, 3000)) for start in (0, 2999)] == [{0, 1, 2}, {0, 1, 2}]
    assert "cut" in solver.solve((reach, 0, 10_000))
