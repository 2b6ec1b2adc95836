// Ties the page together: what is shown for the cell's state, and what each control sends.

import { light, objectAt, showGrasp, showPicture, showSpots } from "./camera.js";
import { $, allow, copy, mirror, onPress, percent, write } from "./dom.js";
import { chosen, closeForm, openEdit, openTeach, wireForms } from "./forms.js";
import { cell, follow, pictureAge, send } from "./link.js";
import { obstacle, sentence, showHistory, showProgress, showStatus } from "./panels.js";

let sending = false; // so that a double click is one command

const teaching = () => document.querySelector("[name=mode]:checked").value === "teach";
const idle = () => cell.connected && !sending && !cell.state.job && !cell.state.request;
const seeing = () => idle() && !obstacle(cell, pictureAge());
const mayMove = () => seeing() && !cell.state.stopped && !cell.state.absent;
const mayChoose = () => (teaching() ? seeing() : mayMove());
const seen = () => cell.picture?.taken ?? 0;

function complain(problem) {
  $("alert").hidden = !problem;
  write($("alert-text"), sentence(problem));
}

async function act(command) {
  complain("");
  sending = true;
  render();
  const problem = await send(command);
  sending = false;
  if (problem) complain(problem);
  return !problem;
}

const move = (command) => mayMove() && act({ ...command, seen: seen(), place: $("place").value });

function choose(object) {
  if (!object || !mayChoose()) return;
  if (teaching()) openTeach(object);
  else move({ do: "fetch", what: { number: object.number, center: object.center } });
}

/** Tried whatever the page believes of the connection. */
async function stop() {
  const problem = await send({ do: "stop" }, 3);
  complain(problem && `the stop was not confirmed: ${problem}. Use the cell's emergency stop`);
}

function makeRow({ number }) {
  const row = copy("object-row");
  const button = row.firstChild;
  onPress(button, () => choose(cell.picture.objects.find((object) => object.number === number)));
  for (const kind of ["pointerenter", "focus"]) button.addEventListener(kind, () => light(number));
  for (const kind of ["pointerleave", "blur"]) button.addEventListener(kind, () => light(chosen()));
  return row;
}

function makeChip(name) {
  const chip = copy("name-row");
  write(chip.firstChild, name);
  onPress(chip.firstChild, () => (teaching() ? openEdit(name) : move({ do: "fetch", what: name })));
  return chip;
}

function renderLists({ names, places }, objects) {
  const same = (text) => text;
  const option = (text) => new Option(text, text);
  mirror($("objects"), objects, (object) => object.number, makeRow, ({ firstChild: button }, object) => {
    write(button.querySelector(".number"), `#${object.number}`);
    write(button.querySelector(".name"), object.label ?? "unknown");
    write(button.querySelector(".score"), percent(object));
    button.classList.toggle("unknown", object.label === null);
    allow(button, mayChoose());
  });
  mirror($("names"), names, same, makeChip, (chip) => allow(chip.firstChild, teaching() ? idle() : mayMove()));
  mirror($("known-names"), names, same, option);
  mirror($("place"), places, same, option);
  $("place-choice").hidden = places.length < 2;
  const purpose = teaching() ? "name" : "fetch";
  write($("objects-hint"), objects.length ? `Choose one to ${purpose}.` : "Nothing is in view.");
  write($("names-hint"), teaching() ? "Choose one to rename or forget." : "Or ask by name.");
}

function render() {
  const { connected, state, picture, view } = cell;
  showStatus(cell, obstacle(cell, pictureAge()));
  allow($("clear"), mayMove() && picture.objects.length > 0);
  if (!state) return;
  showPicture(picture);
  showSpots(state.spots);
  showGrasp(connected && ["approach", "grip"].includes(state.phase) ? state.grasp : null);
  showProgress(connected ? state.phase : "");
  showHistory(cell.history, cell.session);
  renderLists(state, picture?.objects ?? []);
  $("view-card").hidden = !view;
  if (view && $("view").src !== view) $("view").src = view;
  $("shuffle").hidden = !state.simulated;
  allow($("shuffle"), idle() && !state.stopped);
  $("reset").classList.toggle("primary", state.stopped);
  allow($("reset"), idle());
}

$("stop").addEventListener("click", stop);
document.addEventListener("keydown", ({ key, repeat }) => {
  if (key === "Escape" && !repeat && !(idle() && closeForm())) stop();
});
onPress($("reset"), () => act({ do: "reset" }));
onPress($("clear"), () => move({ do: "clear" }));
onPress($("shuffle"), () => {
  closeForm();
  act({ do: "shuffle" });
});
onPress($("dismiss"), () => complain(""));
$("mode").addEventListener("change", () => {
  closeForm();
  render();
});
$("stage").addEventListener("click", (event) => choose(objectAt(event)));
$("stage").addEventListener("pointermove", (event) => {
  const object = mayChoose() ? objectAt(event) : null;
  $("stage").classList.toggle("pointing", Boolean(object));
  light(object?.number ?? chosen());
});
$("stage").addEventListener("pointerleave", () => light(chosen()));
wireForms(act, seen, complain);
follow(render);
render();
