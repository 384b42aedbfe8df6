// The keyboard. The list of keys that users see is "help" in layout.html.

import { $ } from "./server.js";

const commandOf = {
  j: "next", k: "previous", J: "nextSource", K: "previousSource",
  m: "toggleRead", s: "toggleStar", t: "tag", v: "original", c: "comments", f: "fullText", p: "play",
  A: "readAll", z: "undo", r: "refresh", a: "subscribe", "/": "search", "?": "help",
  "g u": "unread", "g t": "today", "g s": "starred", "g a": "all", "g h": "health",
};

/** The key's character or, on a layout that is not Latin, the one that has its place. */
function keyOf({ key, code, shiftKey }) {
  if (/^[ -~]+$/.test(key) && key !== "Process") return /^[a-z]$/i.test(key) ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  if (code === "Slash") return shiftKey ? "?" : "/";
  const letter = /^Key(.)$/.exec(code)?.[1] ?? "";
  return shiftKey ? letter : letter.toLowerCase();
}

export function listenForKeys(commands) {
  let prefix = "";
  addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.ctrlKey || event.altKey || event.metaKey || $("dialog[open]")) return;
    if (event.key === "Escape" && !event.isComposing) return commands.leave(event);
    if (target.matches("input, textarea, select") || event.key === "Shift") return;
    const key = prefix + keyOf(event);
    prefix = key === "g" ? "g " : "";
    let command = commandOf[key];
    // Space belongs to a control that was reached by the keyboard, but not to one that was only clicked.
    if (key === " " && $("#list") && !target.matches(":is(button, summary):not([data-clicked]), audio, video")) command = event.shiftKey ? "readBack" : "readOn";
    if (!command) return;
    event.preventDefault();
    commands[command]();
  });
  addEventListener("pointerdown", ({ target }) => target.closest("button, summary")?.toggleAttribute("data-clicked", true));
  addEventListener("focusout", ({ target }) => target.removeAttribute?.("data-clicked"));
}
