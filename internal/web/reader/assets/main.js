// Ties clicks, forms and keys to what they do.

import { listenForKeys } from "./keys.js";
import { togglePlaying } from "./player.js";
import { drawEntry, drawList, follow, go, goUp, loadMore, lookForNews, openRow, readOn, redraw, startReading, step, toggleMark } from "./reading.js";
import { $, $$, change, notify, path, post, report } from "./server.js";
import { neighbour, recount, restoreSources, toggleFolder } from "./sources.js";

const reading = document.body.dataset.page === "reading";

/** Reports whether an address is one of the reading page's. */
function isList({ origin, pathname }) {
  const rest = pathname.slice(path("").length);
  return origin === location.origin && /^\/(|unread|today|starred|all|folder|tag|(feed|saved)\/\d+)$/.test(rest);
}

function visit(address) {
  if (reading && isList(new URL(address, location))) return go(address);
  location.assign(address);
}

function visitSource(link) {
  link?.scrollIntoView({ block: "nearest" });
  return link && visit(link.href);
}

const submit = (action) => $(`form[data-action="${action}"]`)?.requestSubmit();

/** What keys, and elements with data-command, can ask for. */
const commands = {
  next: () => step(1),
  previous: () => step(-1),
  readOn: () => readOn(1),
  readBack: () => readOn(-1),
  toggleRead: () => toggleMark("unread"),
  toggleStar: () => toggleMark("starred"),
  tag: () => $("#tags")?.focus(),
  original: () => $("#original")?.click(),
  comments: () => $("#comments")?.click(),
  fullText: () => submit("full-text"),
  play: togglePlaying,
  close: () => goUp("list"),

  readAll: () => submit("read-all"),
  undo: () => $("#notice form").token.value && submit("undo"),
  refresh: () => submit("refresh"),
  reload: () => drawList(),
  search: () => (reading ? $("#search").select() : visit(path("/all"))),

  sources: () => goUp("sources"),
  nextSource: () => visitSource(neighbour(1)),
  previousSource: () => visitSource(neighbour(-1)),
  ...Object.fromEntries(["unread", "today", "starred", "all", "health", "subscribe"].map((name) => [name, () => visit(path("/" + name))])),
  help: () => $("#help").showModal(),
  explainBookmarklet: () => notify({ text: "Drag this to your bookmarks bar." }),
  leave(event) {
    if ($(".menu[open]")) {
      $(".menu[open] summary").focus();
      $(".menu[open]").open = false;
    } else if (event.target.matches("input, textarea, select")) {
      event.preventDefault(); // or a search box would be emptied
      ($("article") ?? $("#list") ?? $("#main")).focus();
    }
  },
};

/** What follows the posting of a form with data-action. Slow ones do not hold up the marks behind them. */
const actions = {
  "read-all": { send: change, then: redraw },
  prefer: { send: change, then: redraw },
  undo: {
    send: change,
    then(form) {
      form.token.value = "";
      return reading ? redraw() : recount();
    },
  },
  tag: {
    send: change,
    then() {
      $("article")?.focus();
      recount();
    },
  },
  "full-text": { send: post, then: (form) => form.isConnected && drawEntry() },
  refresh: {
    send: post,
    then() {
      for (const seconds of [2, 6, 15]) setTimeout(lookForNews, 1000 * seconds);
      return redraw();
    },
  },
};

async function perform(form, fields) {
  const action = actions[form.dataset.action];
  form.ariaBusy = "true";
  try {
    notify(await action.send(form.getAttribute("action"), fields));
    await action.then(form);
  } finally {
    form.ariaBusy = null;
  }
}

addEventListener("submit", (event) => {
  const form = event.target, fields = new FormData(form, event.submitter);
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    event.preventDefault();
  } else if (form.dataset.action) {
    event.preventDefault();
    perform(form, fields);
  } else if (form.matches(".search")) {
    event.preventDefault();
    if (!fields.get("q").trim()) fields.delete("q");
    const url = new URL(form.action);
    url.search = new URLSearchParams(fields);
    go(url);
  } else if ("slow" in form.dataset) {
    form.ariaBusy = "true";
  }
});

/** Puts in an embed's place a frame that can neither navigate nor read this page. */
function loadEmbed(link) {
  const frame = Object.assign(document.createElement("iframe"), {
    title: link.textContent || link.host,
    referrerPolicy: "no-referrer",
    allow: "fullscreen; picture-in-picture; encrypted-media",
    sandbox: "allow-scripts allow-popups allow-presentation" + (link.host === location.host ? "" : " allow-same-origin"),
    src: link.href,
  });
  link.replaceWith(frame);
  frame.focus();
}

/** What a plain click on an element does in place of the browser's own action, if anything. */
function clickOn(element) {
  const { command } = element.dataset;
  if (command) return commands[command];
  if (element.matches(".twist")) return () => toggleFolder(element);
  if (element.matches("a.embed[href]")) return () => loadEmbed(element);
  if (element.matches("#following a")) return loadMore;
  if (element.matches("#rows a")) return () => openRow(element.parentElement);
  if (element.matches('.body a[href^="#"]')) return () => document.getElementById(element.getAttribute("href").slice(1))?.scrollIntoView({ block: "center" });
  if (reading && element.matches("a[href]:not([target], .skip)") && isList(element)) return () => go(element.href);
}

addEventListener("click", (event) => {
  for (const menu of $$(".menu[open]")) if (!menu.contains(event.target)) menu.open = false;
  const element = event.target.closest("a, button");
  const act = element && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) && clickOn(element);
  if (!act) return;
  event.preventDefault();
  act();
});

/** An image that cannot be had gives way to its description. */
function dropImage(image) {
  if (!image.closest("article")) return;
  image.replaceWith(image.alt ? Object.assign(document.createElement("span"), { className: "missing", textContent: `[${image.alt}]` }) : "");
}

addEventListener("error", ({ target }) => target instanceof HTMLImageElement && dropImage(target), true);
for (const image of $$("article img")) if (image.complete && image.currentSrc && !image.naturalWidth) dropImage(image);

addEventListener("unhandledrejection", report);
addEventListener("pageshow", () => $$("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));
listenForKeys(commands);

restoreSources();
if (reading) {
  addEventListener("popstate", () => follow(false));
  startReading();
}

const poll = () => document.hidden || lookForNews().catch(() => {}); // an absent server is told of when it is needed
setInterval(poll, 30000);
document.addEventListener("visibilitychange", poll);
// Right after an import or a first start, entries are still coming in.
if (reading && !$("#rows")) for (const seconds of [2, 6]) setTimeout(poll, 1000 * seconds);

notify({ text: $("#notice span")?.textContent, undo: $("#notice form").token.value });
$("#zones")?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
if (!document.body.dataset.zone) post(path("/settings/zone"), { zone: Intl.DateTimeFormat().resolvedOptions().timeZone }).catch(() => {});
