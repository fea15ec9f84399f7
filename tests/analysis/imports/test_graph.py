import json

import pytest

from repojudge.analysis.core import Analysis
from repojudge.analysis.imports.graph import import_graph
from repojudge.analysis.suites.reach import reach_of_tests
from repojudge.analysis.syntax import index_syntax
from repojudge.source.snapshot import snapshot_of

PYTHON = dict.fromkeys(
    [
        "api/src/shop/__init__.py",
        "api/src/shop/db/__init__.py",
        "api/src/shop/db/pool.py",
        "api/src/shop/redis.py",
        "libs/money/pyproject.toml",
        "libs/money/money/__init__.py",
        "api/src/loose/part.py",
        "api/pyproject.toml",
        "api/jobs/nightly.py",
        "tests/yaml/__init__.py",
    ],
    "",
)
NODE = {
    "package.json": json.dumps({"name": "root"}),
    "tsconfig.base.json": '{"compilerOptions": {"paths": {"@lib/*": ["lib/src/*"],}}} // shared',
    "web/tsconfig.json": json.dumps({"extends": "../tsconfig.base"}),
    "web/package.json": json.dumps({"name": "web", "imports": {"#db": {"node": "./src/db/index.ts"}}}),
    "ui/package.json": json.dumps({"name": "@acme/ui", "exports": {".": "./dist/main.js", "./*": "./dist/parts/*.js"}}),
    **dict.fromkeys(
        ["web/src/db/index.ts", "web/src/view.tsx", "lib/src/dates.ts", "ui/src/main.ts", "ui/src/parts/box.ts"], ""
    ),
}
GO = {
    "go.mod": "module example.com/shop\n",
    "tools/go.mod": '// tools\nmodule "example.com/kit/v2"\n',
    "tax/a.go": "package tax\nfunc Other() {}",
    "tax/rate.go": "package tax\nfunc Rate() {}",
    "tools/kit.go": "package kit",
}
JAVA = {
    "core/src/main/java/a/b/Db.java": "package a.b; public class Db { class Row {} }",
    "web/src/main/java/a/web/Page.java": "package a.web; class Page {}",
}
PHP = {"lib/db.php": "<?php", "anywhere/Pool.php": "<?php namespace App\\Db; class Pool {}"}
REPOSITORIES = {
    "py": (PYTHON, "api/src/shop/orders.py", "%s"),
    "ts": (NODE, "web/src/main.ts", "%s"),
    "go": (GO, "cmd/main.go", "package main; %s"),
    "java": (JAVA, "web/src/main/java/a/web/Main.java", "package a.web; %s"),
    "php": (PHP, "src/main.php", "<?php %s"),
}


def context_of(files):
    snapshot = snapshot_of(files)
    return Analysis(snapshot, index_syntax(snapshot))


@pytest.mark.parametrize(
    ("language", "text", "files", "packages"),
    [
        ("py", "import shop.db.pool", ["api/src/shop/db/pool.py"], []),
        ("py", "from .db import pool, Engine", ["api/src/shop/db/pool.py", "api/src/shop/db/__init__.py"], []),
        ("py", "from . import VERSION", ["api/src/shop/__init__.py"], []),
        ("py", "from money import Cents", ["libs/money/money/__init__.py"], []),
        ("py", "from shop.jobs import nightly", ["api/jobs/nightly.py"], []),
        ("py", "from loose import part", ["api/src/loose/part.py"], []),
        ("py", "import redis.asyncio, yaml", [], ["redis", "yaml"]),
        ("py", "import os.path, distutils, shop._built\nfrom ........ import a", [], []),
        ("ts", "import './view.js'; import './db'", ["web/src/view.tsx", "web/src/db/index.ts"], []),
        ("ts", "import '@lib/dates'; import '@lib/missing'", ["lib/src/dates.ts"], []),
        ("ts", "import '@acme/ui'; import '@acme/ui/box'", ["ui/src/main.ts", "ui/src/parts/box.ts"], []),
        ("ts", "import '#db'; import '@/view'", ["web/src/db/index.ts", "web/src/view.tsx"], []),
        ("ts", "import 'lodash/fp'; require('@scope/a/b')", [], ["lodash", "@scope/a"]),
        ("ts", "import 'fs/promises'; import 'node:test'; import 'virtual:a'; import '~/gone'", [], []),
        ("go", 'import "example.com/shop/tax"; func f() { tax.Rate() }', ["tax/rate.go"], []),
        ("go", 'import _ "example.com/kit/v2"', ["tools/kit.go"], []),
        ("go", 'import ("net/http"; "example.com/shopping")', [], ["example.com/shopping"]),
        ("java", "import static a.b.Db.Row.of;", ["core/src/main/java/a/b/Db.java"], []),
        ("java", "import a.b.*; class Main { Db db; }", ["core/src/main/java/a/b/Db.java"], []),
        ("java", "class Main extends Page {}", ["web/src/main/java/a/web/Page.java"], []),
        ("java", "import java.util.List; import javax.inject.Named; import a.b.Built;", [], ["javax.inject.Named"]),
        ("php", "use App\\Db\\Pool; use Exception; use Psr\\Log\\Level;", ["anywhere/Pool.php"], ["Psr.Log.Level"]),
        ("php", "new \\App\\Db\\Pool();", ["anywhere/Pool.php"], []),
        ("php", "require_once __DIR__ . '/../lib/db.php';", ["lib/db.php"], []),
    ],
)
def test_imports_resolve_to_files_or_packages(language, text, files, packages):
    others, path, wrapper = REPOSITORIES[language]
    graph = import_graph(context_of({**others, path: wrapper % text}))
    assert [edge.target for edge in graph.edges if edge.source == path] == files
    assert [item.package for item in graph.external] == packages


@pytest.mark.parametrize("config", ["{", "[]", '{"extends": "./tsconfig.json"}', '{"compilerOptions": {"paths": 1}}'])
def test_a_broken_config_leaves_relative_imports_working(config):
    files = {"tsconfig.json": config, "package.json": config, "a.ts": "import './b'; import 'c'", "b.ts": ""}
    graph = import_graph(context_of(files))
    assert ([edge.target for edge in graph.edges], [item.package for item in graph.external]) == (["b.ts"], ["c"])


def test_tests_reach_files_through_exports_names_and_imports():
    reach = reach_of_tests(
        context_of(
            {
                "shop/__init__.py": "from .cart import Cart\nfrom .tax import rate",
                **dict.fromkeys(["shop/cart.py", "shop/tax.py", "shop/cli.py", "shop/admin.py"], ""),
                "tests/test_buying.py": "from shop import Cart",
                "tests/test_cli.py": "import subprocess",
            }
        )
    )
    assert reach.direct == {"shop/__init__.py", "shop/cart.py", "shop/cli.py"}
    assert reach.reached - reach.direct == {"shop/tax.py"}
