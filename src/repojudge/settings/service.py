"""Settings of the service and of what it reports to."""

from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field, SecretStr


def plain_url(url: str) -> str:
    """An address that is safe to store and to log."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or len(url.split()) != 1:
        raise ValueError("give a URL such as https://example.com/path")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("leave credentials and queries out of the URL")
    return url


BaseUrl = Annotated[str, AfterValidator(plain_url), AfterValidator(lambda url: url.rstrip("/"))]


class ServiceSettings(BaseModel):
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    prefect_port: int = Field(default=0, ge=0, le=65535)
    public_url: BaseUrl | None = None
    """Where people reach the dashboard; notifications link to it."""
    max_evaluations: int = Field(default=2, ge=0, le=1000)
    """How many evaluations `serve` runs at once. With 0 it leaves them to Prefect workers."""
    webhook_secret: SecretStr | None = None
    notify_secret: SecretStr | None = None
    github_token: SecretStr | None = None
    github_api_url: BaseUrl = "https://api.github.com"
    gitlab_token: SecretStr | None = None
    gitlab_api_url: BaseUrl = "https://gitlab.com/api/v4"
    dask_address: str | None = None
    trace_prompts: bool = False
    transcript_dir: Path | None = None
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "warning"
