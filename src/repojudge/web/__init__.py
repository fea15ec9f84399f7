"""The service: webhooks, the API and the dashboard."""
