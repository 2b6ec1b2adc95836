// The forms that teach, rename and forget. They are not modal, so that Stop stays within reach.

import { drawCrop, light } from "./camera.js";
import { $, onPress, write } from "./dom.js";

let open = null; // { form, opener, object or name }

export const chosen = () => open?.object?.number ?? null;

export function closeForm() {
  if (!open) return false;
  const { form, opener } = open;
  const focused = form.contains(document.activeElement);
  form.hidden = true;
  open = null;
  light(null);
  if (focused) (opener.isConnected && opener !== document.body ? opener : $("objects-title")).focus({ preventScroll: true });
  return true;
}

function show(form, title, input, text, subject) {
  closeForm();
  open = { form, opener: document.activeElement, ...subject };
  form.reset();
  form.hidden = false;
  write(form.querySelector("h2"), title);
  input.value = text;
  input.focus();
  input.select();
}

export function openTeach(object) {
  show($("teach"), `Teach #${object.number}`, $("teach-name"), object.label ?? "", { object });
  drawCrop($("teach-crop"), object);
  light(object.number);
}

export function openEdit(name) {
  show($("edit"), `Edit ${name}`, $("edit-name"), name, { name });
  write($("forget"), "Forget");
}

/** `act(command)` resolves to whether it was done; `seen()` is the time of the picture shown. */
export function wireForms(act, seen, complain) {
  async function submit(command) {
    const own = open;
    if (own.waiting) return;
    own.waiting = true;
    if ((await act(command)) && open === own) closeForm();
    own.waiting = false;
  }

  $("teach").addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = $("teach-height").value.trim();
    const millimetres = /^(\d+(?:[.,]\d+)?)\s*(?:mm)?$/i.exec(typed)?.[1].replace(",", ".");
    if (typed && !(millimetres >= 0.5 && millimetres <= 500)) {
      return complain("the height is a number of millimetres from 0.5 to 500, such as 12.5");
    };
    const { number, center } = open.object;
    const height = typed ? millimetres / 1000 : null;
    submit({ do: "teach", seen: seen(), what: { number, center }, name: $("teach-name").value, height });
  });
  $("edit").addEventListener("submit", (event) => {
    event.preventDefault();
    submit({ do: "rename", name: open.name, to: $("edit-name").value });
  });
  $("forget").addEventListener("click", (event) => {
    if (open.sure && event.detail < 2) return submit({ do: "forget", name: open.name }); // no double click
    open.sure = true;
    write($("forget"), "Forget it for good?");
  });
  for (const button of document.querySelectorAll(".cancel")) onPress(button, closeForm);
}
