"""Do Compose files and Kubernetes manifests start fixed images, and keep them away from the host?"""

import posixpath
import re
from collections.abc import Iterator

from repojudge.analysis.manifests.packages.reading import manifests
from repojudge.analysis.manifests.values import at, items, text, texts
from repojudge.analysis.manifests.workloads import Container, says_deployed, workloads
from repojudge.analysis.places import Place, as_one, by_file
from repojudge.analysis.tree import named
from repojudge.plural import count
from repojudge.rules.probe import Observation, ProbeContext, clear, found, not_applicable, not_assessed, probe

_FLOATING_IMAGE = re.compile(r"(?P<name>([\w.-]+(:\d+)?/)?[a-z0-9][a-z0-9./_-]*)(:latest)?")
_FILLS_IN_TAGS = r"(.*/)?(kustomization\.ya?ml|skaffold\.ya?ml|Tiltfile|devspace\.ya?ml)"
_ALL_POWERS = re.compile(r"(CAP_)?(ALL|SYS_ADMIN|SYS_MODULE)", re.IGNORECASE)
_MANAGES_THE_HOST = re.compile(r"dind|buildkit|cadvisor|node-exporter|sysctl|csi|cni|runner")
_HOST_CONTROL = re.compile(r"/(etc|root|proc|var/run|run)?/?|.*/(docker|containerd|crio|podman)\.sock")
_STORE_PORTS = frozenset({"1433", "2375", "3306", "5432", "6379", "9200", "11211", "27017"})
_ON_EVERY_ADDRESS = re.compile(r"(0\.0\.0\.0:)?(\d+:)?(?P<port>\d+)(/tcp)?")


def _outcome(context: ProbeContext, places: list[Place], fault: str, sound: str) -> Observation:
    read = workloads(context.analysis)
    if places:
        return found(fault, places)
    if read.unreadable:
        return not_assessed(f"{read.unreadable[0]} is a template or is not valid YAML, so it was not read.")
    if read.containers:
        return clear(f"Read {count(len(read.containers), 'container')}: {sound}")
    return not_applicable("No Compose file or Kubernetes manifest starts a container outside development.")


@probe
def floating_images(context: ProbeContext) -> Observation:
    containers = workloads(context.analysis).containers
    built = {container.image for container in containers if "build" in container.node.data}
    own = {posixpath.basename(manifest.name) for manifest in manifests(context.analysis)}
    tagged_elsewhere = "\n".join(map(context.snapshot.text, named(context.analysis, _FILLS_IN_TAGS)))
    places = []
    for container in containers:
        image = _FLOATING_IMAGE.fullmatch(container.image[:300])
        if not image or not container.is_deployed or container.image in built or image["name"] in tagged_elsewhere:
            continue
        # A project's Compose file installs its newest release on purpose.
        if container.pod or posixpath.basename(image["name"]) not in own:
            note = f"runs whichever release of {image['name']} is the newest when it is pulled."
            places.append(container.place("image", note=note, fix=f"Write `{image['name']}:<version>`."))
    return _outcome(context, by_file(places), "Some images have no tag, or `latest`.", "each image has a fixed tag.")


def _privileges(container: Container) -> Iterator[Place]:
    context = ("securityContext",) if container.pod else ()
    if at(container.node.data, *context, "privileged") in (True, "true"):
        note = "is privileged, so whoever breaks into it is root on the host."
        yield container.place(*context, "privileged", note=note)
    added = ("securityContext", "capabilities", "add") if container.pod else ("cap_add",)
    if power := next(filter(_ALL_POWERS.fullmatch, texts(container.node.data, *added)), None):
        yield container.place(*added, note=f"is given {power}, which is enough to leave a container.")


def _may_need_privileges(container: Container) -> bool:
    """Says whether its job may be to manage the host, or it may run only on a developer's machine."""
    manages_host = container.kind == "DaemonSet" or _MANAGES_THE_HOST.search(f"{container.name} {container.image}")
    return bool(manages_host) or not container.is_deployed


@probe
def privileged(context: ProbeContext) -> Observation:
    containers = [each for each in workloads(context.analysis).containers if not _may_need_privileges(each)]
    places = [place for container in containers for place in _privileges(container)]
    return _outcome(context, places, "A container has the host's full powers.", "no application's is privileged.")


def _pod_access(container: Container) -> Iterator[Place]:
    if not (pod := container.pod):
        return
    for key in ("hostPID", "hostIPC", "hostNetwork"):
        if pod.data.get(key) is True:
            yield pod.place(key, note=f"The pod shares a namespace with its host ({key}).", rank=1)
    for volume in pod.listed("volumes"):
        if _HOST_CONTROL.fullmatch(path := text(volume.data, "hostPath", "path")):
            yield volume.place("hostPath", "path", note=f"The pod mounts the host's {path}.", rank=2)


def _service_access(container: Container) -> Iterator[Place]:
    service = container.node.data
    for key in ("pid", "ipc", "network_mode"):
        if text(service, key) == "host":
            yield container.place(key, note=f"shares a namespace with its host ({key}).", rank=1)
    for index, volume in enumerate(items(service, "volumes")):
        if _HOST_CONTROL.fullmatch(source := text(volume).partition(":")[0] or text(volume, "source")):
            note = f"mounts the host's {source}, which gives control of the host even when it is read-only."
            yield container.place("volumes", index, note=note, rank=2)
    for index, port in enumerate(items(service, "ports") if says_deployed(container.node.document.name) else ()):
        published = _ON_EVERY_ADDRESS.fullmatch(str(port))
        if published and published["port"] in _STORE_PORTS:
            note = f"publishes port {published['port']} on every address, past the host's firewall."
            yield container.place("ports", index, note=note, rank=2, fix="Remove the port, or bind it to 127.0.0.1.")


@probe
def host_access(context: ProbeContext) -> Observation:
    places = []
    for container in workloads(context.analysis).containers:
        own = [*_privileges(container)] if _may_need_privileges(container) else []
        if container.is_deployed:
            own += _pod_access(container) if container.pod else _service_access(container)
        places += as_one(own)
    return _outcome(context, places, "Some containers reach into their host.", "none reaches into its host.")
