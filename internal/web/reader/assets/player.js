// Audio and video that remember their place and speed, and play on when their entry is left.

import { $, $$, change, notify, path } from "./server.js";

/** How many seconds may be played before the place is saved again. */
const saveEvery = 10;

const mediaOf = (player) => $("audio, video", player);

function save(player) {
  const media = mediaOf(player), { entry, index, played } = player.dataset;
  const seconds = media.ended ? 0 : Math.floor(media.currentTime);
  if (media.readyState === media.HAVE_NOTHING || seconds === Number(played)) return;
  player.dataset.played = seconds;
  change(path(`/entry/${entry}/played`), { index, seconds });
}

/** Tells the lock screen what is playing. */
function announce(player) {
  if (!navigator.mediaSession) return;
  const artwork = $$("img", player).map(({ src }) => ({ src }));
  navigator.mediaSession.metadata = new MediaMetadata({ title: $(".playing a", player).textContent, artist: player.dataset.show, artwork });
}

function start(player) {
  const media = mediaOf(player), speed = $("select", player);
  const setSpeed = () => (media.playbackRate = media.defaultPlaybackRate = Number(speed.value));
  setSpeed();
  media.currentTime = Number(player.dataset.played); // before loading, this is where it will start
  speed.addEventListener("change", () => {
    setSpeed();
    change(path("/preferences"), { speed: speed.value });
  });
  media.addEventListener("play", () => {
    for (const other of $$(".player")) if (other !== player) stop(other);
    announce(player);
  });
  media.addEventListener("timeupdate", () => Math.abs(media.currentTime - player.dataset.played) >= saveEvery && save(player));
  media.addEventListener("pause", () => save(player));
  media.addEventListener("error", () => notify({ text: `This cannot be played: ${new URL(media.src).host} does not answer, or the browser does not know the format.` }));
  for (const button of $$("[data-skip]", player)) button.addEventListener("click", () => (media.currentTime += Number(button.dataset.skip)));
  $("[data-stop]", player).addEventListener("click", () => stop(player));
}

function stop(player) {
  mediaOf(player).pause();
  if (player.parentElement.id === "dock") player.remove();
}

/** Sets up the players of a new entry, taking back from the dock one that is its own. */
export function startPlayers() {
  for (const player of $$("#entry .player")) {
    const docked = $(`#dock [data-entry="${player.dataset.entry}"][data-index="${player.dataset.index}"]`);
    if (docked) player.replaceWith(docked);
    else start(player);
  }
}

/** Moves what is playing out of an entry that is about to go. */
export function dockPlayers() {
  for (const player of $$("#entry .player")) if (!mediaOf(player).paused) $("#dock").append(player);
}

export function togglePlaying() {
  const players = $$(".player").map(mediaOf), media = players.find(({ paused }) => !paused) ?? players[0];
  if (media?.paused) media.play().catch(() => {}); // its error event says why
  else media?.pause();
}

addEventListener("pagehide", () => $$(".player").forEach(save));
