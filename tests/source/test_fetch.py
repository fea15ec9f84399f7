import base64
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from repojudge import limits
from repojudge.errors import UsageError
from repojudge.source.fetch import head_commit, is_remote, locate, merge_base, open_snapshot, without_credentials
from repojudge.source.snapshot import take_snapshot

PASSWORD = "p4ss" + "-w0rd"


def git(folder, *arguments):
    return subprocess.run(
        ["git", *map(str, arguments)], cwd=folder, check=True, capture_output=True, text=True
    ).stdout.strip()


@pytest.fixture
def mirrors(tmp_path):
    return tmp_path / "mirrors"


@pytest.fixture
def upstream(make_repo):
    """`v1` holds 1, `main` holds 2, and a pull request that no branch reaches holds 3."""
    root = make_repo({"src/app.py": "1"}, git=True)
    git(root, "tag", "v1")
    git(root, "switch", "-qc", "proposal")
    make_repo({"src/app.py": "3"}, git=True, root=root)
    git(root, "update-ref", "refs/pull/7/head", "HEAD")
    git(root, "switch", "-q", "main")
    git(root, "branch", "-D", "proposal")
    return make_repo({"src/app.py": "2"}, git=True, root=root)


def read(source, ref, mirrors, path="src/app.py"):
    origin = locate(str(source), ref, mirrors)
    return open_snapshot(origin.location, origin.commit, mirrors).text(path)


@pytest.mark.parametrize("remote", [True, False])
def test_every_kind_of_ref(upstream, mirrors, remote):
    first, proposed = git(upstream, "rev-parse", "v1", "refs/pull/7/head").split()
    refs = {
        None: "2",
        "main": "2",
        "v1": "1",
        "main~1": "1",
        first[:8]: "1",
        first: "1",
        proposed[:8]: "3",
        proposed: "3",
    }
    source = upstream.as_uri() if remote else upstream
    assert {ref: read(source, ref, mirrors) for ref in refs} == refs
    assert read(source, "refs/pull/7/head", mirrors) == "3"
    assert merge_base(str(source), proposed, git(upstream, "rev-parse", "main"), mirrors) == first
    for unknown in ("nope", "0" * 40):
        with pytest.raises(UsageError, match="has no branch, tag or commit"):
            locate(str(source), unknown, mirrors)


def test_a_branch_is_fetched_afresh_and_a_pinned_commit_needs_no_server(upstream, make_repo, mirrors):
    old = locate(upstream.as_uri(), "main", mirrors)
    make_repo({"src/app.py": "4"}, git=True, root=upstream)
    assert read(old.location, "main", mirrors) == "4"
    assert open_snapshot(old.location, old.commit, mirrors / "another worker").text("src/app.py") == "2"
    shutil.rmtree(upstream)
    assert open_snapshot(old.location, old.commit, mirrors).text("src/app.py") == "2"


def test_processes_share_a_mirror_and_survive_a_killed_fetch(upstream, mirrors):
    script = "import sys; from repojudge.source import fetch; fetch.locate(*sys.argv[1:3], fetch.Path(sys.argv[3]))"
    other = subprocess.Popen([sys.executable, "-c", script, upstream.as_uri(), "v1", mirrors])
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda ref: read(upstream.as_uri(), ref, mirrors), ["main", "v1"] * 3)) == ["2", "1"] * 3
    assert other.wait() == 0
    (mirror,) = mirrors.iterdir()
    for lock in ("shallow.lock", "config.lock", "refs/fetched.lock"):
        (mirror / lock).touch()
    assert read(upstream.as_uri(), "refs/pull/7/head", mirrors) == "3"


def test_every_state_of_a_checkout_is_evaluated(upstream, make_repo, mirrors, tmp_path):
    unborn = make_repo({"src/app.py": "0"})
    git(unborn, "init", "-q")
    git(tmp_path, "clone", "-q", "--depth=1", upstream.as_uri(), "shallow")
    git(tmp_path, "clone", "-q", "--bare", upstream, "bare.git")
    git(upstream, "worktree", "add", "-q", "--detach", tmp_path / "detached", "v1")
    expected = {make_repo({"src/app.py": "0"}): "0", unborn: "0", tmp_path / "shallow": "2", tmp_path / "bare.git": "2"}
    assert {folder: read(folder, None, mirrors) for folder in expected} == expected
    assert read(tmp_path / "detached", None, mirrors) == "1"
    assert read(upstream / "src", "v1", mirrors, "app.py") == "1"
    assert (head_commit(unborn), head_commit(tmp_path / "detached")) == (None, git(upstream, "rev-parse", "v1"))
    with pytest.raises(UsageError, match="shallow clone"):
        locate(str(tmp_path / "shallow"), "HEAD~1", mirrors)
    with pytest.raises(UsageError, match="not in a git repository"):
        locate(str(next(iter(expected))), "main", mirrors)


def test_a_repositorys_git_configuration_runs_nothing(upstream, make_repo, mirrors, tmp_path):
    marker, command = tmp_path / "ran", tmp_path / "command"
    command.write_text(f"#!/bin/sh\ntouch {marker}\n")
    command.chmod(0o755)
    make_repo({".gitattributes": "* filter=x diff=x\n"}, git=True, root=upstream)
    for hook in ("post-checkout", "post-index-change", "reference-transaction"):
        shutil.copy(command, upstream / ".git/hooks" / hook)
    keys = "core.fsmonitor core.pager pager.ls-files core.sshCommand filter.x.clean filter.x.smudge diff.x.textconv"
    for key in [*keys.split(), "uploadpack.packObjectsHook", "remote.origin.uploadpack"]:
        git(upstream, "config", key, command)

    assert [read(upstream, None, mirrors), read(upstream, "main", mirrors), read(upstream.as_uri(), None, mirrors)] == [
        "2"
    ] * 3
    assert head_commit(upstream)

    # A partial clone fetches what it lacks, with a command that its configuration names.
    for key, value in {"remote.origin.url": upstream, "remote.origin.promisor": "true"}.items():
        git(upstream, "config", key, value)
    blob = git(upstream, "rev-parse", "main:src/app.py")
    (upstream / ".git/objects" / blob[:2] / blob[2:]).unlink()
    with pytest.raises(UsageError):
        read(upstream, "main", mirrors)
    assert not marker.exists()
    git(upstream, "ls-files")
    assert marker.exists(), "plain git does run it"


def test_a_few_objects_that_describe_billions_of_files_are_refused(upstream, mirrors, monkeypatch):
    monkeypatch.setattr(limits, "REPOSITORY_FILES", 1_000)
    tree = git(upstream, "rev-parse", "main^{tree}")
    for _ in range(10):
        entries = "".join(f"040000 tree {tree}\t{name}\n" for name in range(10))
        tree = subprocess.check_output(["git", "mktree"], cwd=upstream, input=entries, text=True).strip()
    commit = git(upstream, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit-tree", tree, "-m", "a")
    with pytest.raises(UsageError, match="more than 1,000 files"):
        open_snapshot(str(upstream), commit, mirrors)


def test_a_server_that_never_answers_is_given_up(mirrors, monkeypatch):
    monkeypatch.setattr(limits, "GIT_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(UsageError, match="took more than 1 s"):
        locate(f"git://127.0.0.1:{silent.getsockname()[1]}/a.git", None, mirrors)


def test_a_hooks_environment_does_not_redirect_git(upstream, make_repo, monkeypatch):
    other = make_repo({"a.py": ""})
    monkeypatch.setenv("GIT_DIR", str(upstream / ".git"))
    assert (head_commit(other), list(take_snapshot(other).files)) == (None, ["a.py"])


@pytest.mark.parametrize(
    "source", ["ext::true", "fd::3", "ssh://-oOption=x/a", "git@host:-x", "ftp://host/a", "https://"]
)
def test_a_url_that_git_could_misread_is_refused(source, mirrors):
    with pytest.raises(UsageError, match="not a git URL"):
        locate(source, None, mirrors)
    assert not mirrors.exists()


@pytest.mark.parametrize(
    "ref", ["--upload-pack=x", "-x", "+main", "main:refs/x", "a..b", "refs/*", "a b", "a\0", "@{-1}"]
)
def test_a_ref_that_git_could_misread_is_refused(ref, mirrors, tmp_path):
    with pytest.raises(UsageError, match="not a git ref"):
        locate(tmp_path.as_uri(), ref, mirrors)


@pytest.mark.parametrize(
    ("url", "clean"),
    [
        (f"https://me:{PASSWORD}@host.example/a.git", "https://host.example/a.git"),
        (f"HTTPS://{PASSWORD}@host.example/a.git", "https://host.example/a.git"),
        (f"https://me@corp.example:{PASSWORD}/@#@host.example/a.git", "https://host.example/a.git"),
        (f"https://host.example/a.git?token={PASSWORD}", "https://host.example/a.git"),
        (f"ssh://git:{PASSWORD}@host.example:22/a.git", "ssh://git@host.example:22/a.git"),
        ("https://host.example:8443/@team/a.git", "https://host.example:8443/@team/a.git"),
        ("git@host.example:team/a.git", "git@host.example:team/a.git"),
    ],
)
def test_credentials_are_taken_out_of_a_url(url, clean):
    assert is_remote(url)
    assert without_credentials(url) == clean


@pytest.fixture
def private_server(upstream):
    """Git's smart HTTP protocol on loopback, behind a password."""
    expected = "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode()

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            if self.headers["Authorization"] != expected:
                self.send_response(401)
                self.send_header("WWW-Authenticate", "Basic")
                self.end_headers()
                return
            opening = self.command == "GET"
            command = ["git", "upload-pack", "--stateless-rpc", *["--advertise-refs"] * opening, upstream]
            body = subprocess.check_output(command, input=self.rfile.read(int(self.headers["Content-Length"] or 0)))
            self.send_response(200)
            self.send_header(
                "Content-Type", f"application/x-git-upload-pack-{'advertisement' if opening else 'result'}"
            )
            self.end_headers()
            self.wfile.write(b"001e# service=git-upload-pack\n0000" * opening + body)

        do_GET = do_POST = answer

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"127.0.0.1:{server.server_port}/app.git"
        server.shutdown()


def test_credentials_are_used_and_never_kept(private_server, mirrors):
    origin = locate(f"http://me:{PASSWORD}@{private_server}", None, mirrors)
    assert (origin.location, origin.name) == (f"http://{private_server}", "app")
    assert open_snapshot(origin.location, origin.commit, mirrors).text("src/app.py") == "2"
    stored = b"".join(file.read_bytes() for file in mirrors.rglob("*") if file.is_file())
    assert PASSWORD.encode() not in stored
    assert b"Authorization" not in stored


@pytest.mark.parametrize("user", ["", f"me:not-{PASSWORD}@"])
def test_refused_access_ends_with_a_message_and_no_prompt(private_server, mirrors, user):
    with pytest.raises(UsageError, match="cannot be fetched: access was refused") as refusal:
        locate(f"http://{user}{private_server}", None, mirrors)
    assert PASSWORD not in str(refusal.value)
