import json
import logging
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from repojudge.analysis.search.index import search_index
from repojudge.analysis.syntax import index_syntax
from repojudge.settings import load_settings
from repojudge.source.snapshot import snapshot_of
from tests.support.services import free_port

FILES = {
    "shop/checkout.py": "from shop.money import PriceList\n\n\ndef pay():\n    PriceList(PriceList.default)\n",
    "shop/money.py": "import decimal\n\n\nclass PriceList:\n    default = 1\n",
    "web/wire.ts": "let limit;\n\n// Splits raw text.\nexport function parseHttpHeaders(raw) {\n  return raw;\n}\n",
    "web/ctx.go": "package web\n\nfunc Current() int {\n\treturn 1\n}\n",
    "tests/test_money.py": "def test_price_list():\n    assert PriceList().default == PriceList.default\n",
    "docs/money.md": "# Prices\n\nA price list has a default.\n",
    "vendor/prices.py": "class PriceList:\n    pass\n",
}


def index_of(files=FILES, embed=None, tenant="default", **settings):
    snapshot = snapshot_of(files)
    return search_index(snapshot, index_syntax(snapshot), load_settings(**settings), tenant, embed)


@pytest.mark.parametrize(
    ("query", "path", "start", "end"),
    [
        ("PriceList", "shop/money.py", 4, 5),
        ("price list default", "shop/money.py", 4, 5),
        ("tests for the price list", "tests/test_money.py", 1, 2),
        ("how is an HTTP header parsed", "web/wire.ts", 3, 6),
        ("parse_http_headers", "web/wire.ts", 3, 6),
        ("current context", "web/ctx.go", 3, 5),
    ],
)
def test_the_best_hit_is_the_definition_that_was_meant(query, path, start, end):
    best = index_of().search(query)[0]
    assert (best.path, best.start_line, best.end_line) == (path, start, end)


def test_each_file_comes_once_before_any_comes_twice_and_vendored_ones_never():
    paths = [hit.path for hit in index_of().search("PriceList")]
    assert sorted(paths[:4]) == ["docs/money.md", "shop/checkout.py", "shop/money.py", "tests/test_money.py"]
    assert paths[4:] == ["shop/checkout.py"]


@pytest.mark.parametrize("query", ["zebra", "", "(*)", "\0\udc80"])
def test_a_query_that_nothing_answers_gives_no_hit(query):
    assert index_of().search(query) == []


class Embedder:
    """Two directions of meaning, money and all else."""

    def __init__(self):
        self.seen = []

    def __call__(self, texts):
        self.seen += texts
        return [[1.0, 0.1] if re.search("money|tariff", text) else [0.1, 1.0 + len(text)] for text in texts]


def test_vectors_find_what_words_cannot_and_are_paid_for_once():
    embed = Embedder()
    index = index_of(embed=embed, embedding_model="acme/small")
    assert not embed.seen
    with ThreadPoolExecutor() as pool:
        assert {hits[0].path for hits in pool.map(index.search, ["tariff"] * 8)} == {"shop/money.py"}
    assert len(embed.seen) == 4 + 1

    changed = FILES | {"web/ctx.go": "package web\n\nfunc Other() {}\n"}
    assert index_of(changed, embed, embedding_model="acme/small").search("tariff")[0].path == "shop/money.py"
    assert embed.seen[5:] == ["web ctx. . other"]

    index_of(changed, embed, "another-tenant", embedding_model="acme/small").search("tariff")
    assert len(embed.seen) == 6 + 5


def offline(texts):
    raise ConnectionError("no route")


@pytest.mark.parametrize("missing", ["model", "qdrant", "fastembed"])
def test_without_vectors_search_is_lexical_and_says_so_once(missing, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("repojudge"), "handlers", [caplog.handler])
    monkeypatch.setattr(logging.getLogger("repojudge"), "propagate", False)
    monkeypatch.setitem(sys.modules, "fastembed", None)
    index = index_of(
        embed=offline if missing == "model" else Embedder(),
        embedding_model="local" if missing == "fastembed" else "acme/small",
        qdrant_url=f"http://127.0.0.1:{free_port()}" if missing == "qdrant" else None,
    )
    assert index.search("PriceList") == index.search("PriceList") == index_of().search("PriceList")
    assert caplog.text.count("lexical only") == 1


@pytest.mark.parametrize(
    ("url", "port"), [("https://127.0.0.1", None), ("https://127.0.0.1:8443", 8443), ("http://127.0.0.1", 6333)]
)
def test_qdrant_is_called_at_the_port_that_its_url_means(url, port, monkeypatch):
    ports = set()

    def record(transport, request):
        ports.add(request.url.port)
        raise httpx.ConnectError("Nothing is sent.")

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", record)
    index_of(embed=Embedder(), embedding_model="acme/small", qdrant_url=url).search("PriceList")
    assert ports == {port}


def test_the_off_switch_stops_a_providers_embeddings():
    assert index_of(embed=Embedder(), embedding_model="acme/small", models_enabled=False).search("tariff") == []


def test_the_command_prints_hits_for_each_query(cli, make_repo):
    root = make_repo(FILES | {"café/[a] b.py": "def zebra():\n    return '\x1b[31m zebra crossing'\n"})
    answers = json.loads(cli("search", root, "PriceList", "unicorn", "--format", "json", "--limit", "1").out)
    assert answers == [
        {
            "query": "PriceList",
            "hits": [{"path": "shop/money.py", "start_line": 4, "end_line": 5, "name": "PriceList"}],
        },
        {"query": "unicorn", "hits": []},
    ]
    text = cli("search", root, "zebra crossing").out
    assert "café/[a] b.py:1-2 zebra" in text
    assert "\\x1b[31m" in text
    assert [cli("search", root, " ").code, cli("search", root / "missing", "a").code] == [2, 2]


def test_searching_from_inside_a_repository_loads_nothing_of_it(make_repo):
    trap = "open('loaded', 'w')\n"
    traps = dict.fromkeys(["tasks.py", "agent/__init__.py", "uvicorn.py", "re2.py", "Stemmer.py"], trap)
    root = make_repo(FILES | traps | {".env": "REPOJUDGE_TENANT=not valid\n", "sgconfig.yml": "{", "prefect.toml": "["})
    done = subprocess.run(
        [sys.executable, "-m", "repojudge", "search", ".", "PriceList"], cwd=root, capture_output=True
    )
    assert b"shop/money.py" in done.stdout, done.stderr
    assert not (root / "loaded").exists()
