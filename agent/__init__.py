"""One rule's judge. It knows nothing of Prefect, SQL or HTTP routes."""
