import json
import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repojudge import limits
from repojudge.errors import UsageError
from repojudge.source.cite import cite
from repojudge.source.fetch import head_commit, open_snapshot
from repojudge.source.saved import load_snapshot, save_snapshot
from repojudge.source.snapshot import snapshot_of, take_snapshot

CODE = "import os\n\n\ndef café():\n    return 'Zoë'\n"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d7a21' * 10}abcd\nsize 12345\n"


def reasons(snapshot):
    return {skipped.path: skipped.reason for skipped in snapshot.skipped}


@pytest.fixture(params=["working tree", "commit"])
def snap(request, make_repo, tmp_path):
    """Both ways to read a folder must give the same answers."""

    def take(root):
        if request.param == "working tree":
            return take_snapshot(root)
        return open_snapshot(str(make_repo({}, git=True, root=root)), "HEAD", tmp_path)

    return take


def test_links_are_listed_and_their_targets_never_read(make_repo, snap):
    outside = make_repo({"private.txt": "outside text"})
    root = make_repo({"app.py": CODE, "docs/guide.md": "# Guide\n"})
    links = {
        "dangling.py": "nowhere.py",
        "a": "b",
        "b": "a",
        "absolute.txt": outside / "private.txt",
        "relative.txt": f"../{outside.name}/private.txt",
        "folder": outside,
        "here": ".",
        "alias.py": "app.py",
    }
    for name, target in {**links, "README.md": "docs/guide.md"}.items():
        (root / name).symlink_to(target)

    snapshot = snap(root)

    assert list(snapshot.files) == ["README.md", "app.py", "docs/guide.md"]
    assert snapshot.text("README.md") == "# Guide\n"
    assert reasons(snapshot).keys() == links.keys()
    assert "outside" in reasons(snapshot)["relative.txt"]


@pytest.mark.parametrize("name", ["pipe.py", ".gitignore", ".gitattributes"])
def test_a_fifo_is_listed_and_never_waited_for(make_repo, name):
    root = make_repo({"app.py": CODE})
    os.mkfifo(root / name)
    assert "FIFO" in reasons(take_snapshot(root))[name]


def test_a_submodule_is_listed_as_not_evaluated(make_repo, snap):
    root = make_repo({"app.py": CODE})
    make_repo({"theirs.py": CODE}, git=True, root=root / "libs/dep")
    make_repo({}, git=True, root=root)
    snapshot = snap(root)
    assert list(snapshot.files) == ["app.py"]
    assert reasons(snapshot) == {"libs/dep": "a submodule, not evaluated"}


def test_a_submodule_of_an_exported_tree_is_listed():
    snapshot = snapshot_of({".gitmodules": '[submodule "dep"]\n\tpath = libs/dep\n\turl = ../dep\n'})
    assert reasons(snapshot) == {"libs/dep": "a submodule, not evaluated"}


@pytest.mark.parametrize("pointer", [POINTER, POINTER.replace("\n", "\r\n")])
def test_an_lfs_pointer_is_listed_and_is_no_secret(pointer):
    snapshot = snapshot_of({"data.py": pointer})
    assert "LFS pointer" in reasons(snapshot)["data.py"]
    assert not snapshot.files
    assert not snapshot.secrets


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "latin-1", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_way_to_save_a_file_gives_the_same_text(encoding, newline):
    snapshot = snapshot_of({"a.py": CODE.replace("\n", newline).encode(encoding)})
    assert snapshot.text("a.py") == CODE
    assert snapshot.files["a.py"].digest == snapshot_of({"a.py": CODE}).files["a.py"].digest


def test_an_unknown_encoding_keeps_its_code_and_lines():
    assert snapshot_of({"a.py": "# 日本語のコメント\nx = 1\n".encode("shift_jis")}).lines("a.py")[1] == "x = 1"


def test_only_newlines_end_a_line():
    snapshot = snapshot_of({"a.py": "a = 1\n\f\nb = '\u2028\x85\0'\nc = 3"})
    assert cite(snapshot, "a.py", 4).quote == "c = 3"
    assert "\0" not in snapshot.text("a.py")


def test_odd_names_are_kept_as_they_are(make_repo, snap):
    names = ["-rf.py", "[id].tsx", "café/a b.py", 'quote"tab\t.py']
    snapshot = snap(make_repo(dict.fromkeys(names, "x = 1\n")))
    assert [cite(snapshot, name, 1).quote for name in names] == ["x = 1"] * 4
    assert list(snapshot.files) == names


def test_a_name_that_is_not_utf8_is_listed(make_repo, snap):
    try:
        root = make_repo({"app.py": CODE, os.fsdecode(b"caf\xe9.py"): CODE})
    except OSError:
        pytest.skip("this file system allows only UTF-8 names")
    assert reasons(snap(root)) == {"caf\\xe9.py": "its name is not UTF-8"}


def test_binary_and_oversized_files_stay_visible_with_no_text(make_repo, snap):
    files = {"logo.png": b"\x89PNG", "clip.ts": bytes(range(256)), "dump.sql": "x\n" * limits.FILE_BYTES}
    snapshot = snap(make_repo(files))
    assert {path: (file.size, snapshot.text(path)) for path, file in snapshot.files.items()} == {
        path: (len(content), "") for path, content in files.items()
    }
    assert [file.path for file in snapshot.select("binary")] == ["clip.ts", "logo.png"]
    assert reasons(snapshot).keys() == {"clip.ts", "dump.sql"}


def notebook(**layout):
    image = {"output_type": "display_data", "data": {"image/png": "iVBO" * 600_000, "application/json": {"source": []}}}
    cells = [
        {"cell_type": "markdown", "source": ["# Title\n", "eval(prose)"]},
        {"cell_type": "code", "outputs": [image], "source": ["%matplotlib inline\n", "import os\n", "print(os.sep)"]},
        {"cell_type": "code", "outputs": [], "source": "answer = 42"},
    ]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": "python"}}}, **layout)


@pytest.mark.parametrize("layout", [{"indent": 1}, {}])
def test_a_notebook_gives_its_cells_and_not_its_outputs(layout):
    snapshot = snapshot_of({"study.ipynb": notebook(**layout)})
    code = [line for line in snapshot.lines("study.ipynb") if line and not line.startswith("#")]
    assert code == ["import os", "print(os.sep)", "answer = 42"]
    assert snapshot.select("source", language="python")


def test_a_notebook_is_cited_by_the_lines_of_its_file():
    raw = notebook(indent=1)
    lines = snapshot_of({"study.ipynb": raw}).lines("study.ipynb")
    for code in ("print(os.sep)", "answer = 42"):
        assert code in raw.split("\n")[lines.index(code)]


@pytest.mark.parametrize("text", ["{", "[]", '{"cells": [1]}', "[" * 100_000])
def test_a_broken_notebook_is_listed(text):
    assert reasons(snapshot_of({"a.ipynb": text})) == {"a.ipynb": "not a valid notebook"}


def test_ignore_files_nest_and_tracked_files_count_though_ignored(make_repo):
    root = make_repo({"app.py": CODE, ".env": "A=1\n", "build/kept.py": CODE}, git=True)
    ignores = {".gitignore": "\ufeff.env\r\nbuild/\r\n*.log\r\n", "web/.gitignore": "!keep.log\n/local\n"}
    new = ["build/out.py", "a.log", "web/keep.log", "web/local/x.py", "web/src/local/x.py", "node_modules/a/a.js"]
    make_repo(
        {**ignores, **dict.fromkeys(new, ""), "env/pyvenv.cfg": "", "mine.txt": "", "__pycache__/a.pyc": ""}, root=root
    )
    make_repo({".git/info/exclude": "mine.txt\n"}, root=root)

    snapshot = take_snapshot(root)

    assert set(snapshot.files) == {"app.py", ".env", "build/kept.py", "web/keep.log", "web/src/local/x.py", *ignores}
    assert reasons(snapshot).keys() == {"build/out.py", "a.log", "web/local", "node_modules", "env", "mine.txt"}


def test_ignore_patterns_mean_what_they_mean_to_git(make_repo):
    root = make_repo(dict.fromkeys(["a/a/a", "a/b/c.py", "a/c.py", "b/a/b", "b/c", "c.py"], ""))
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    steps = st.lists(st.sampled_from(["a", "b", "*", "**", "*.py", "[ab]", "?"]), min_size=1, max_size=3).map("/".join)
    pattern = st.tuples(st.sampled_from(["", "!", "/", "!/"]), steps, st.sampled_from(["", "/"])).map("".join)

    @given(st.lists(pattern, max_size=4), st.lists(pattern, max_size=2))
    def agree(outer, inner):
        make_repo({".gitignore": "\n".join([*outer, "!/.gitignore"]), "a/.gitignore": "\n".join(inner)}, root=root)
        listed = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], cwd=root, text=True)
        assert list(take_snapshot(root).files) == listed.split()

    agree()


def test_hostile_ignore_patterns_neither_hang_nor_crash(make_repo):
    root = make_repo({".gitignore": "*a" * 40 + "*b\n[z-a]\n\\\n!\n[\n" + "**/a/" * 30 + "b\n", "a" * 200: ""})
    assert "a" * 200 in take_snapshot(root).files


def test_a_subfolder_obeys_the_ignore_files_above_it(make_repo):
    root = make_repo({".gitignore": "/api/out/\n*.tmp\nscratch/\n", "api/app.py": CODE}, git=True)
    make_repo({"api/out/x.py": "", "api/a.tmp": "", "scratch/other/a.tmp": ""}, root=root)
    assert list(take_snapshot(root / "api").files) == ["app.py"]
    assert list(take_snapshot(root / "scratch/other").files) == ["a.tmp"]
    assert head_commit(root / "scratch/other") is None


def test_a_single_file_is_a_source(make_repo, tmp_path):
    root = make_repo({"src/[a].py": CODE, "src/a.py": ""}, git=True)
    assert list(take_snapshot(root / "src/[a].py").files) == ["[a].py"]
    assert list(open_snapshot(str(root / "src/[a].py"), "main", tmp_path).files) == ["[a].py"]


def test_nothing_to_evaluate_names_the_cause(make_repo, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    causes = {
        make_repo({}): "is empty",
        tmp_path / "missing": "does not exist",
        tmp_path / "pipe": "neither a folder nor a file",
        tmp_path / "loop": "cannot be opened",
        make_repo({"data.py": POINTER}): "LFS pointer",
    }
    for path, cause in causes.items():
        with pytest.raises(UsageError, match=cause):
            take_snapshot(path)


@pytest.mark.parametrize(
    ("limit", "cause"), [("REPOSITORY_FILES", "more than 3 files"), ("REPOSITORY_TEXT_BYTES", "of text")]
)
def test_a_repository_past_a_limit_is_refused(make_repo, snap, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 3)
    assert len(snap(make_repo(dict.fromkeys("abc", "x"))).files) == 3
    with pytest.raises(UsageError, match=cause):
        snap(make_repo(dict.fromkeys("abcd", "x")))


def test_the_digest_follows_content_alone(make_repo, tmp_path):
    root = make_repo({"app.py": CODE, ".gitignore": "*.log\n"}, git=True)
    before = take_snapshot(root)
    assert open_snapshot(str(root), "HEAD", tmp_path).digest == before.digest
    assert take_snapshot(make_repo({"run.log": "noise"}, root=root)).digest == before.digest
    assert take_snapshot(make_repo({"app.py": CODE.upper()}, root=root)).digest != before.digest
    assert before.text("app.py") == CODE


def test_excluded_files_go_with_their_secrets_and_are_listed():
    legacy = {f"legacy/{number}.py": 'password = "k8#Vq2!x"' for number in range(20)}
    snapshot = snapshot_of({"app.py": CODE, "old.py": CODE, **legacy}).without(["legacy/", "/old.py"])
    assert (list(snapshot.files), snapshot.secrets) == (["app.py"], ())
    assert reasons(snapshot) == {"legacy": "excluded by policy", "old.py": "excluded by policy"}


def test_a_quote_is_capped_and_ends_where_its_evidence_does():
    snapshot = snapshot_of({"a.py": "x = 1\n" * 100, "wide.txt": "y" * 5_000 + "\nz\n", "empty.py": ""})
    long, wide = cite(snapshot, "a.py", 10, 90), cite(snapshot, "wide.txt", 1, 2)
    assert (long.end_line, long.context.start_line) == (9 + limits.QUOTE_LINES, 10 - limits.CONTEXT_LINES)
    assert (wide.end_line, len(wide.quote)) == (1, limits.QUOTE_CHARS)
    assert cite(snapshot, "a.py", 999).start_line == 100
    assert cite(snapshot, "empty.py", 3).quote == ""


def test_a_saved_snapshot_comes_back_the_same_or_not_at_all(tmp_path):
    snapshot = snapshot_of({"app.py": 'password = "k8#Vq2!x"\n', "data.py": POINTER})
    file = tmp_path / "kept/one"
    save_snapshot(snapshot, file)
    loaded = load_snapshot(file)
    assert (loaded.digest, loaded.skipped, loaded.secrets) == (snapshot.digest, snapshot.skipped, snapshot.secrets)
    assert loaded.text("app.py") == snapshot.text("app.py")
    assert file.stat().st_mode & 0o077 == 0
    file.write_bytes(file.read_bytes()[:-5])
    assert load_snapshot(file) is None
    assert load_snapshot(tmp_path / "missing") is None
