import pytest

DIGEST = "sha256:" + "0a1b2c3d" * 8
PINNED = f"debian:12@{DIGEST}"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("FROM scratch", []),
        (f"FROM {PINNED} AS base\nFROM base", []),
        (f"from {PINNED} as Base\nFROM BASE AS next\nFROM next", []),
        (f"FROM --platform=$BUILDPLATFORM registry.shop.org:5000/a/b@{DIGEST}", []),
        (f"FROM \\\n  # a comment\n\n  {PINNED} \\\n  AS base", []),
        (f"# escape=`\nFROM `\n  {PINNED}\nCOPY a C:\\\nFROM scratch", []),
        (f'ARG BASE="{PINNED}"\nFROM $BASE', []),
        (f"ARG NAME=debian SUM={DIGEST}\nARG BASE=${{NAME}}@${{SUM}}\nFROM ${{BASE}}", []),
        (f"ARG BASE\nFROM ${{BASE:-{PINNED}}}", []),
        (f"ARG REGISTRY\nFROM $REGISTRY/{PINNED}", []),
        (f"FROM {PINNED} AS build-amd64\nFROM {PINNED} AS build-arm64\nFROM build-${{TARGETARCH}}", []),
        (f"ARG STAGE=prod\nFROM {PINNED} AS prod\nFROM $STAGE", []),
        (f"# FROM debian\nFROM {PINNED}\nRUN <<-'END' cat\nFROM debian\n\tEND\nRUN echo \\\n FROM debian", []),
        (f"FROM {PINNED} AS a\nCOPY --from=a /x /x\nCOPY --from=0 /x /x", []),
        ("FROM debian", [1]),
        ("\ufeff# syntax=docker/dockerfile:1\r\n\r\n  FROM debian:12\r\n", [3]),
        ("FROM --platform=linux/amd64 debian:12 AS debian\nFROM debian", [1]),
        (f"FROM debian:12\n# {PINNED}", [1]),
        (f"FROM later\nFROM {PINNED} AS later", [1]),
        ("FROM debian@sha256:0a1b2c", [1]),
        ("ARG TAG=12\nFROM debian:$TAG", [2]),
        ("ARG TAG\nFROM debian:${TAG}", [2]),
        (f"ARG BASE=debian\nFROM scratch\nARG BASE={PINNED}\nFROM $BASE", [4]),
        (f"FROM {PINNED}\nRUN echo $((1 <<SHIFT)) '<<A'\nFROM debian", [3]),
        (f"FROM {PINNED}\nCOPY --from=ghcr.io/astral-sh/uv:latest /uv /bin/", [2]),
    ],
)
def test_bases_as_the_reference_defines_them(check, text, lines):
    seen = check("containers/base-pinned", {"Dockerfile": text})
    assert (seen.status, seen.at) == ("fail" if lines else "pass", [f"Dockerfile:{line}" for line in lines])


@pytest.mark.parametrize(
    "path",
    [
        "Dockerfile",
        "dockerfile",
        "Containerfile",
        "Dockerfile.prod",
        "Dockerfile-alpine",
        "Dockerfile_dev",
        "Dockerfile.go",
        "Dockerfile.test",
        "api.Dockerfile",
        "api.dockerfile",
        "docker/api/Dockerfile",
        "build/Dockerfile",
        ".devcontainer/Dockerfile",
    ],
)
def test_any_usual_name(check, path):
    assert check("containers/base-pinned", {path: "FROM debian:12\n"}).at == [f"{path}:1"]


@pytest.mark.parametrize(
    "path", ["Dockerfile.dockerignore", "Dockerfile.j2", "Dockerfile.md", "tests/Dockerfile", "vendor/x/Dockerfile"]
)
def test_what_is_not_the_projects_dockerfile(check, path):
    assert check("containers/base-pinned", {path: "FROM debian:12\n"}).status == "not_applicable"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("FROM debian\nUSER app", "pass"),
        ("FROM debian\nUSER root\nRUN true\nUSER 1000:0", "pass"),
        ("FROM debian\nARG UID=1000\nUSER ${UID}", "pass"),
        ("FROM debian AS a\nUSER app\nFROM a", "pass"),
        ("FROM gcr.io/distroless/static:nonroot", "pass"),
        ('FROM debian\nENTRYPOINT ["/start.sh"]', "pass"),
        ('FROM debian\nCOPY docker/start.sh /bin/run\nENTRYPOINT ["/bin/run"]', "pass"),
        ("FROM debian", "fail"),
        ("FROM scratch", "fail"),
        ("FROM debian\n# USER app", "fail"),
        ("FROM debian\nUSER app\nUSER 0:0", "fail"),
        ("ARG WHO=root\nFROM debian\nARG WHO\nUSER $WHO", "fail"),
        ("FROM debian\nUSER app\nFROM debian", "fail"),
        ("FROM ghcr.io/shop/base:1", "not_assessed"),
        ("RUN true", "not_assessed"),
    ],
)
def test_the_final_user(check, text, status):
    files = {"Dockerfile": text, "docker/start.sh": 'chown app /data\nexec gosu app "$@"\n'}
    assert check("containers/non-root", files).status == status
