"""Everything between the agent and a provider."""
