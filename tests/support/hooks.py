"""Webhook payloads with just the fields that matter, and the headers that their hosts send."""

import hashlib
import hmac
import json

SECRET = "-".join(["hook", "secret", "for", "tests"])
URL = "https://git.example.com/acme/shop.git"
COMMIT = "c0ffee" + "1" * 34


def push(commit=COMMIT, url=URL, ref="refs/heads/main", **more):
    return {"ref": ref, "after": commit, "repository": {"clone_url": url, "default_branch": "main"}, **more}


def pull_request(commit=COMMIT, url=URL, *, action="opened", base="main", head_url=None, state="open", **more):
    request = {"state": state, "head": {"sha": commit, "repo": {"clone_url": head_url or url}}, "base": {"ref": base}}
    return {"action": action, "number": 7, "pull_request": request, "repository": {"clone_url": url}, **more}


def merge_request(**attributes):
    usual = {"iid": 7, "action": "open", "state": "opened", "target_branch": "main", "last_commit": {"id": COMMIT}}
    projects = {"source_project_id": 1, "target_project_id": 1}
    return {"project": {"git_http_url": URL}, "object_attributes": usual | projects | attributes}


def encoded(payload):
    return payload if isinstance(payload, bytes) else json.dumps(payload).encode()


def signature(body, secret=SECRET):
    return "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()


def from_github(client, payload, event="push", **headers):
    body = encoded(payload)
    usual = {"X-GitHub-Event": event, "X-Hub-Signature-256": signature(body), "Content-Type": "application/json"}
    return client.post("/webhooks/github", content=body, headers=usual | headers)


def from_gitlab(client, payload, event="Push Hook", token=SECRET):
    headers = {"X-Gitlab-Event": event, "X-Gitlab-Token": token}
    return client.post("/webhooks/gitlab", content=encoded(payload), headers=headers)
