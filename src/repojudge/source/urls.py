"""Git URLs: which are accepted, and how their credentials are kept out of sight."""

import base64
import re
from urllib.parse import unquote

from repojudge.errors import UsageError

PROTOCOLS = ("https", "http", "ssh", "git", "file")

_REMOTE = re.compile(r"[A-Za-z][\w+.-]*(?:://|::)|[^/\s:@]+@[^/\s:]+:")
# A password may hold a raw `/`, `@` or `#`. A port is no password, so `host:8080/@scope/a` has none.
_USER = re.compile(r"(?<=://)(?:[^/:]*:(?!\d*/).*|[^/]*)@")
_VALID = re.compile(
    rf"(?:(?:{'|'.join(PROTOCOLS)})://(?:\w[\w.+-]*@)?[\w\[][\w.:\[\]-]*/|\w[\w.+-]*@\w[\w.-]*:(?!-))[^\s]+|file:///.+",
)


def is_remote(source: str) -> bool:
    return bool(_REMOTE.match(source.strip()))


def without_credentials(url: str) -> str:
    """An SSH user name is kept: it is part of the address, and no secret."""
    scheme, separator, rest = url.strip().partition("://")
    if not separator:
        return url
    url = f"{scheme.lower()}://{rest}"
    user = None if url.startswith("file:") else _USER.search(url)
    if user:
        kept = f"{user[0][:-1].partition(':')[0]}@" if url.startswith("ssh:") else ""
        url = url[: user.start()] + kept + url[user.end() :]
    return url if url.startswith("file:") else re.split("[?#]", url)[0]


def checked_url(source: str) -> str:
    """The URL without credentials, if git can be trusted with it."""
    url = without_credentials(source.strip())
    if not _VALID.fullmatch(url) or not url.isprintable():
        raise UsageError(f"{url} is not a git URL that can be fetched. Use {', '.join(PROTOCOLS)} or user@host:path.")
    return url


def authorization(source: str) -> str | None:
    """The HTTP header for a URL's credentials. Git gets it in its environment, so it is in no file or command line."""
    user = _USER.search(source) if source.strip().lower().startswith("http") else None
    if not user:
        return None
    name, _, password = user[0][:-1].partition(":")
    return "Authorization: Basic " + base64.b64encode(f"{unquote(name)}:{unquote(password)}".encode()).decode()


def repository_name(url: str) -> str:
    return re.split("[/:]", url.rstrip("/").removesuffix(".git").rstrip("/"))[-1]
