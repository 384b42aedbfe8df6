// The list and the entry beside it. The address says what both show.

import { dockPlayers, startPlayers } from "./player.js";
import { $, $$, change, latestOnly, notify, pane, path, settled } from "./server.js";
import { countOf, currentSource, recount, refreshSources, selectSource } from "./sources.js";

const newestList = latestOnly(), newestEntry = latestOnly();

/** The id of the open entry, from the moment that it is asked for. */
let openID = $("#entry")?.dataset.id;

const rowOf = (id) => $(`#rows [data-id="${id}"]`);
const rows = () => $$("#rows [data-id]");
const self = () => $("#list").dataset.self;

function withEntry(id) {
  const url = new URL(self(), location);
  url.searchParams.set("entry", id);
  return url;
}

/** Goes to an address of the reading page. */
export function go(address, { replace = false, redraw = true } = {}) {
  if (replace || new URL(address, location).href === location.href) history.replaceState(history.state, "", address);
  else history.pushState({ from: document.body.dataset.pane }, "", address);
  return follow(redraw);
}

/** Makes the panes show what the address says. The list is drawn again if it is another, or if redraw is set. */
export async function follow(redraw) {
  const url = new URL(location), id = url.searchParams.get("entry");
  if (url.pathname === path("/sources")) {
    document.body.dataset.pane = "sources";
    return;
  }
  // Over HTTP/1.1 the last entry's slow images could hold every connection.
  if (id !== openID) for (const image of $$(".body img")) if (!image.complete) image.removeAttribute("src");
  if (url.pathname === path("/")) url.pathname = path("/unread");
  url.searchParams.delete("entry");
  const drawn = new URL(self(), location);
  if (redraw || url.pathname !== drawn.pathname || String(url.searchParams) !== String(drawn.searchParams)) await drawList(url);
  await (id ? openEntry(id) : closeEntry());
}

export async function drawList(address = self()) {
  const signal = newestList();
  await settled();
  const list = (await pane(address, "list", signal)).firstElementChild;
  const old = $("#list"), hadFocus = old.contains(document.activeElement);
  old.replaceWith(list);
  selectSource(path(list.dataset.source));
  selectRow();
  watchEnd();
  if (hadFocus) list.focus();
}

let loading;

/** Adds the list's next page, if it has one. */
export function loadMore() {
  const following = $("#following");
  if (!following) return;
  return (loading ??= pane($("a", following).href, "rows").then((page) => {
    // A story that is already shown may have a copy on this page.
    const shown = new Set(rows().flatMap(({ dataset }) => [dataset.id, ...(dataset.copies ?? "").split(" ")]));
    for (const row of $$("[data-id]", page)) if (shown.has(row.dataset.id)) row.remove();
    following.replaceWith(page);
    watchEnd();
  }).finally(() => (loading = null)));
}

let watcher;

function watchEnd() {
  watcher?.disconnect();
  watcher = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && loadMore(), { root: $("#list .scroller"), rootMargin: "800px" });
  if ($("#following")) watcher.observe($("#following"));
}

function selectRow() {
  $("#rows [aria-current]")?.removeAttribute("aria-current");
  const link = rowOf(openID)?.firstElementChild;
  link?.setAttribute("aria-current", "true");
  link?.scrollIntoView({ block: "nearest" });
}

function setTitle(heading) {
  document.title = heading.textContent + " · Sheaf";
}

async function openEntry(id) {
  openID = id;
  selectRow();
  if (!rowOf(id)) await drawEntry(); // only the server knows its marks
  setMark("unread", false);
  if (rowOf(id)) await drawEntry();
}

export async function drawEntry() {
  const entry = await pane(withEntry(openID), "entry", newestEntry());
  dockPlayers();
  $("#main").replaceChildren(entry);
  // The row knows of marks that are still on their way to the server.
  for (const name of ["unread", "starred"]) if (rowOf(openID)) paint(openID, name, rowOf(openID).dataset[name] === "true");
  startPlayers();
  setTitle($("#title"));
  document.body.dataset.pane = "main";
  $("article").focus();
}

function closeEntry() {
  const left = rowOf(openID)?.firstElementChild;
  newestEntry();
  openID = undefined;
  dockPlayers();
  $("#main").replaceChildren();
  selectRow();
  setTitle($("#list-title"));
  document.body.dataset.pane = "list";
  (left ?? $("#list")).focus({ preventScroll: true });
}

/** Goes up from an entry to its list, or from that to the sources, by the history if it came that way. */
export function goUp(to) {
  if (history.state?.from === to) history.back();
  else return go(to === "list" ? self() : path("/sources"), { redraw: false });
}

export function openRow(row) {
  return go(withEntry(row.dataset.id), { replace: Boolean(openID), redraw: false });
}

/** Opens the next or the previous row that is wanted, and reports whether there was one. */
export async function step(direction, wanted = () => true) {
  for (;;) {
    const all = direction > 0 ? rows() : rows().reverse();
    const row = all.slice(all.indexOf(rowOf(openID)) + 1).find(wanted);
    if (row) {
      await openRow(row);
      return true;
    }
    if (direction < 0 || !$("#following")) return false;
    await loadMore();
  }
}

/** Scrolls the entry by a screen, or at its end opens the next unread one. */
export async function readOn(direction) {
  const article = $("article");
  if (article && (direction < 0 || article.scrollTop + article.clientHeight < article.scrollHeight - 100)) {
    article.scrollBy({ top: direction * (article.clientHeight - 60) });
  } else if (direction > 0 && !(await step(1, (row) => row.dataset.unread === "true"))) {
    notify({ text: "Nothing further is unread in this list." });
  }
}

const marks = {
  unread: { command: "toggleRead", true: "unread", false: "read" },
  starred: { command: "toggleStar", true: "star", false: "unstar" },
};

/** The row and the pane that show an entry. */
const showing = (id) => [rowOf(id), $(`#entry[data-id="${id}"]`)].filter(Boolean);

function paint(id, name, value) {
  for (const element of showing(id)) {
    element.dataset[name] = value;
    $(`[data-command="${marks[name].command}"]`, element)?.setAttribute("aria-pressed", value);
  }
}

/** Marks the open entry: at once on the page, and back again if the server refuses. */
async function setMark(name, value) {
  const id = openID;
  if (showing(id)[0]?.dataset[name] !== String(!value)) return;
  paint(id, name, value);
  try {
    await change(path(`/entry/${id}/mark`), { mark: marks[name][value] });
  } catch (error) {
    paint(id, name, !value);
    throw error;
  }
  recount();
}

export const toggleMark = (name) => setMark(name, showing(openID)[0]?.dataset[name] === "false");

/** Shows the list and the counts as they are after a change to many entries. */
export async function redraw() {
  recount();
  await drawList();
  if (rowOf(openID)) paint(openID, "unread", rowOf(openID).dataset.unread === "true");
}

/** Updates the counts, and offers whatever has arrived for this list. Rows never move unasked. */
export async function lookForNews() {
  const before = countOf(currentSource());
  await refreshSources();
  const list = $("#list");
  if (!list || Number($("#sources").dataset.latest) < Number(list.dataset.before)) return;
  if (!$("#rows") && !$("#search").matches(":focus")) await drawList();
  else if (countOf(currentSource()) > before || list.dataset.source === "/all") $("#arrivals").hidden = false;
}

export function startReading() {
  watchEnd();
  if (!openID) return;
  selectRow();
  startPlayers();
  setMark("unread", false);
  $("article").focus();
}
