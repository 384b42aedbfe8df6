// The pane of sources: its folders, and keeping its counts current.

import { $, $$, fragment, latestOnly, path, settled } from "./server.js";

/** Whether each folder that the user has touched is open. */
const opened = new Map(JSON.parse(localStorage.getItem("folders") ?? "[]"));

function restoreFolders(root) {
  for (const folder of $$("[data-folder]", root)) {
    const open = opened.get(folder.dataset.folder);
    if (open !== undefined) $(".twist", folder).ariaExpanded = open;
  }
}

/** Puts the pane back as it was on the last page. */
export function restoreSources() {
  const pane = $("#sources");
  restoreFolders(pane);
  pane.scrollTop = sessionStorage.getItem("sources");
  currentSource()?.scrollIntoView({ block: "nearest" });
  addEventListener("pagehide", () => sessionStorage.setItem("sources", pane.scrollTop));
  if ("many" in pane.dataset && [...opened.values()].includes(true)) refreshSources(); // for the feeds of its open folders
}

export async function toggleFolder(twist) {
  const { folder } = twist.parentElement.dataset, open = twist.ariaExpanded !== "true";
  twist.ariaExpanded = open;
  localStorage.setItem("folders", JSON.stringify([...opened.set(folder, open)]));
  if (open && "many" in $("#sources").dataset) await refreshSources();
}

export const currentSource = () => $("#sources [aria-current]");

export function selectSource(address) {
  for (const link of $$("#sources a")) link.ariaCurrent = link.getAttribute("href") === address ? "page" : null;
}

/** The link that is some steps from the current one. */
export function neighbour(step) {
  const links = $$("#sources a").filter((link) => !link.closest('.twist[aria-expanded="false"] ~ ul'));
  return links[links.indexOf(currentSource()) + step];
}

export const countOf = (link) => Number(link && $(".count", link).textContent.replaceAll(",", ""));

/** All that a source shows but its count. */
const shape = (root) => $$("a", root).map((a) => [a.getAttribute("href"), a.className, $("bdi", a).textContent, $(".badge", a)?.tagName, !$(".failing", a)]).join();

const newest = latestOnly();

export async function refreshSources() {
  const signal = newest(), query = new URLSearchParams();
  if ("many" in $("#sources").dataset) for (const [folder, open] of opened) if (open) query.append("open", folder);
  await settled();
  const fresh = (await fragment(path("/sources?" + query), signal)).firstElementChild, old = $("#sources");
  Object.assign(old.dataset, fresh.dataset);
  // Where only counts differ the links stay, so as not to lose a click that is under way.
  if (shape(fresh) === shape(old)) {
    const counts = $$(".count", fresh);
    $$(".count", old).forEach((count, i) => (count.textContent = counts[i].textContent));
    return;
  }
  const current = currentSource()?.getAttribute("href"), focused = old.contains(document.activeElement) && document.activeElement;
  restoreFolders(fresh);
  old.replaceChildren(...fresh.children);
  selectSource(current);
  if (focused) $$(focused.localName, old).find((e) => e.href === focused.href && e.ariaLabel === focused.ariaLabel)?.focus();
}

let soon;

/** Is refreshSources after a pause, so that a run of marks costs one request. */
export function recount() {
  clearTimeout(soon);
  soon = setTimeout(refreshSources, 250);
}
