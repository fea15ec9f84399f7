"""Syntax that is newer than the parsers, and scripts inside components."""

import pytest

from repojudge.analysis.core import Analysis
from repojudge.analysis.imports.graph import import_graph
from repojudge.analysis.syntax import index_syntax
from repojudge.source.snapshot import snapshot_of

METHOD = "class A extends B { A(Object o) { %s\nrun(); } }"


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("ts", 'f<typeof import("x")>();\nrun()'),
        ("ts", "db.query<{ a: Array<string>;\nb: 1 }[]>`select ${run()}`"),
        ("ts", 'let a: import("x").T<string>[] = [];\nimport("y").then(() => run())'),
        ("ts", "abstract class A { abstract override a: 1; static accessor b }\nfor (await using c of d) run()"),
        ("java", METHOD % "if (o instanceof X.A(final int x, Y.B(var z))) {}"),
        ("java", METHOD % "switch (o) { case final String s -> {} case C _, D _ -> {} }"),
        ("java", METHOD % "check(o); super(o);"),
        ("java", "import module java.base;\nclass A { void f(Object @Nullable ... a) { run(); } }"),
        ("php", "<?php class A { function __construct(public private(set) string $a) {} }\n(void) run();"),
        ("go", "package a; var a, b = new(42), new([]int)\nvar c = new(run())"),
        ("py", "lazy import a\nrun()"),
    ],
)
def test_newer_syntax_is_read_and_a_real_error_beside_it_is_still_named(suffix, text):
    index = index_syntax(snapshot_of({f"src/a.{suffix}": text, f"src/b.{suffix}": f"{text}\n\n\n\n) ] = = ;\n"}))

    assert [entry.path for entry in index.unparsed] == [f"src/b.{suffix}"]
    assert [call.line for call in index.facts(f"src/a.{suffix}").calls if call.name == "run"] == [2]


VUE = """\
<template>
  <user-card v-for="user in users" :key="user.id" @click="it's(fine)" />
</template>
<!-- <script>commented()</script> -->
<script setup lang="ts" generic="T extends Array<string>">
import UserCard from './UserCard'
import { load } from '@/api'
const users: T[] = await load()
</script>
<style>a { color: red }</style>
"""
SVELTE = """\
<script context="module">export const prerender = true</script>
<script>
  import Page from './Page.vue'
  $: doubled = twice(count)
</script>
<svelte:head>
  <script type="application/ld+json">{ "a": 1, "b": 2 }</script>
</svelte:head>
<Page />
"""


def test_a_components_scripts_keep_their_lines_and_resolve_their_imports():
    files = {"src/Page.vue": VUE, "src/App.svelte": SVELTE, "src/UserCard.vue": "<template><p/></template>"}
    snapshot = snapshot_of(files | {"src/api.ts": "", "src/main.js": "import App from './App.svelte'\nnew App()"})
    index = index_syntax(snapshot)

    assert index.unparsed == ()
    assert [(call.name, call.line) for path in files for call in index.facts(path).calls] == [("load", 8), ("twice", 4)]
    assert {
        (edge.source, edge.target, edge.line, edge.kind) for edge in import_graph(Analysis(snapshot, index)).edges
    } == {
        ("src/main.js", "src/App.svelte", 1, "load"),
        ("src/App.svelte", "src/Page.vue", 3, "load"),
        ("src/Page.vue", "src/UserCard.vue", 6, "load"),
        ("src/Page.vue", "src/api.ts", 7, "load"),
    }
