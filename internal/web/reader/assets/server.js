// Requests to the server, and telling the user how they went.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** The address of one of the server's paths. */
export const path = (to) => document.body.dataset.base + to;

/** A Refusal has words that are fit to show. */
export class Refusal extends Error {}

async function request(url, options) {
  let response;
  try {
    response = await fetch(url, { ...options, headers: { "X-Requested-With": "sheaf" } });
  } catch (error) {
    throw error.name === "AbortError" ? error : new Refusal("The server cannot be reached.");
  }
  if (response.status === 401) location.reload(); // which leads to signing in
  if (response.ok) return response;
  const ours = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Refusal(ours ? await response.text() : `The server answered ${response.status}.`);
}

/** Fetches HTML, and returns its elements. */
export async function fragment(url, signal) {
  const template = document.createElement("template");
  template.innerHTML = await (await request(url, { signal })).text();
  return template.content;
}

/** Fetches one pane of a page. */
export function pane(address, name, signal) {
  const url = new URL(address, location);
  url.searchParams.set("pane", name);
  return fragment(url, signal);
}

/** Posts fields, and returns the server's notice. It outlives the page. */
export async function post(url, fields) {
  return (await request(url, { method: "POST", body: new URLSearchParams(fields), keepalive: true })).json();
}

let changes = Promise.resolve();

/** Is post for changes that must arrive in the order in which they were made. */
export function change(url, fields) {
  const posted = changes.then(() => post(url, fields));
  changes = posted.catch(() => {});
  return posted;
}

/** Resolves once the server has every change so far. */
export const settled = () => changes;

/** Returns a function that gives a signal, and aborts the one that it gave before. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

let fading;

export function notify({ text, undo }) {
  const notice = $("#notice"), form = $("form", notice);
  $("span", notice)?.remove();
  if (text) notice.prepend(Object.assign(document.createElement("span"), { textContent: text }));
  form.hidden = !undo;
  if (undo) form.token.value = undo; // and stays, for the key
  clearTimeout(fading);
  if (text) fading = setTimeout(notify, undo ? 12000 : 3000 + 40 * text.length, {});
}

/** Shows why an action failed. Anything else is a fault, and left for the console. */
export function report(event) {
  const refused = event.reason instanceof Refusal;
  if (refused) notify({ text: event.reason.message });
  if (refused || event.reason?.name === "AbortError") event.preventDefault();
}
