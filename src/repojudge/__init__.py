"""Does this repository meet our standards, and where is the proof?"""

import os

__version__ = "0.2.0"

# Libraries read these when they are imported, so they are set before any of them can be.
for _name, _value in {
    "DO_NOT_TRACK": "1",
    "PYDANTIC_DISABLE_PLUGINS": "true",  # finding them means reading every installed package's metadata
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LITELLM_MODE": "PRODUCTION",  # any other mode loads the current folder's .env
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_AUTOROUTER_PRESETS": "True",
    "LITELLM_LOCAL_BLOG_POSTS": "True",
    "LITELLM_LOCAL_POLICY_TEMPLATES": "True",
}.items():
    os.environ.setdefault(_name, _value)
