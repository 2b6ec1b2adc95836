// What only reports: the status, the veil over a picture that is not live, progress and history.

import { $, copy, mirror, write } from "./dom.js";

const TONES = {
  good: ["placed", "cleared", "taught"],
  plain: ["renamed", "forgotten"],
  bad: ["fault", "dropped", "stopped"],
};

export const sentence = (text) => text && `${text[0].toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;

/** Why the picture takes no clicks, as a title and a text; null if it does. */
export function obstacle({ connected, tried, state, picture }, age) {
  if (!connected && !tried) return ["Connecting", ""];
  if (!connected) return ["Connection lost", "Reconnecting. The arm may still be moving."];
  if (picture && age <= state.stale) return null;
  if (!picture) return ["Waiting for the camera", sentence(state.trouble)];
  return ["Camera lost", `${sentence(state.trouble)} This picture is ${Math.round(age)} s old.`];
}

export function showStatus(cell, blocked) {
  const [text, tone] = status(cell, blocked);
  write($("status"), text);
  $("status").dataset.tone = tone;
  $("veil").hidden = !blocked;
  write($("veil-title"), blocked?.[0] ?? "");
  write($("veil-text"), blocked?.[1] ?? "");
  document.body.classList.toggle("lost", Boolean(blocked));
}

function status({ connected, tried, state, picture }, blocked) {
  if (!connected) return [blocked[0], tried ? "bad" : "plain"];
  if (state.stopped && !state.absent) return [state.request ? "Stopping" : "Stopped. Reset to go on", "bad"];
  if (state.request) {
    const clearing = state.job.startsWith("Clearing") ? "Clearing the table:" : "Fetching";
    return [`${clearing} ${state.request}${state.attempt > 1 ? `, attempt ${state.attempt}` : ""}`, "plain"];
  }
  if (state.job) return [state.job, "plain"];
  if (blocked) return [blocked[0], picture ? "bad" : "warn"];
  const problem = state.absent || state.trouble;
  return problem ? [`Not ready: ${problem}`, "warn"] : ["Ready", "good"];
}

export function showProgress(phase) {
  const steps = [...$("steps").children];
  const now = steps.findIndex((step) => step.dataset.phases.split(" ").includes(phase));
  steps.forEach((step, index) => {
    step.classList.toggle("passed", index < now);
    if (index === now) step.setAttribute("aria-current", "step");
    else step.removeAttribute("aria-current");
  });
}

/** A restarted server counts from 1 again, so an entry belongs to its `session`. */
export function showHistory(history, session) {
  $("history-hint").hidden = history.length > 0;
  const key = (entry) => `${session} ${entry.serial}`;
  mirror($("history"), history, key, historyRow);
  mirror($("latest"), history.slice(0, 1), key, historyRow); // for a screen on which the list is far down
}

function historyRow(entry) {
  const row = copy("history-row");
  const tries = entry.attempts > 1 ? `, ${entry.attempts} tries` : "";
  const texts = {
    outcome: entry.outcome.replace("_", " "),
    what: entry.what,
    took: entry.attempts ? `${entry.seconds.toFixed(1)} s${tries}` : "",
    reason: entry.reason,
  };
  for (const [part, text] of Object.entries(texts)) write(row.querySelector(`.${part}`), text);
  const tone = Object.keys(TONES).find((name) => TONES[name].includes(entry.outcome));
  row.querySelector(".outcome").dataset.tone = tone ?? "warn";
  return row;
}
