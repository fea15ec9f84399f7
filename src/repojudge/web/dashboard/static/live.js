// While #live has the attribute data-running, fetches this page again and swaps that part in.
const INTERVAL_MS = 2000;

async function refresh() {
  const response = await fetch(location.href);
  if (response.redirected) return location.reload(); // the session has ended
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
  const live = document.getElementById("live");
  if (!response.ok || !fresh || fresh.isEqualNode(live)) return;
  const focused = document.activeElement?.id;
  const scrolled = [...live.querySelectorAll(".scroll")].map((area) => area.scrollLeft);
  live.replaceWith(fresh);
  fresh.querySelectorAll(".scroll").forEach((area, index) => (area.scrollLeft = scrolled[index] ?? 0));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

async function watch() {
  while (document.querySelector("#live[data-running]")) {
    await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
    // A failed fetch is tried again: the service may be restarting.
    if (!document.hidden) await refresh().catch(() => {});
  }
}

watch();
