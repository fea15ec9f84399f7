"""What the operator chose."""

from repojudge.settings.operator import Settings, TenantPolicy, load_settings
from repojudge.settings.options import Price, RunOptions

__all__ = ["Price", "RunOptions", "Settings", "TenantPolicy", "load_settings"]
