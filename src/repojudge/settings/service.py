"""Settings of the service and of what it reports to."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, SecretStr


class ServiceSettings(BaseModel):
    webhook_secret: SecretStr | None = None
    dask_address: str | None = None
    trace_prompts: bool = False
    transcript_dir: Path | None = None
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "warning"
