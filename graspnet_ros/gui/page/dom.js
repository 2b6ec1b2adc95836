// Small helpers for the page. Text only ever goes in as text.

export const $ = (id) => document.getElementById(id);

/** Leaves an unchanged text alone, or a screen reader would say it again. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Unlike `disabled`, this lets a button keep the focus. */
export function allow(button, allowed) {
  button.setAttribute("aria-disabled", !allowed);
}

export function onPress(button, action) {
  button.addEventListener("click", () => button.getAttribute("aria-disabled") !== "true" && action());
}

/**
 * One child of `parent` for each item, made by `make(item)` and brought up to date by `fill`.
 * A child stays with its key, so neither the focus nor a press can slip to another item.
 */
export function mirror(parent, items, key, make, fill) {
  const keys = items.map((item) => String(key(item)));
  const kept = new Map();
  for (const child of [...parent.children]) {
    if (keys.includes(child.dataset.key)) {
      kept.set(child.dataset.key, child);
    } else {
      if (child.contains(document.activeElement)) parent.closest("section").querySelector("h2").focus({ preventScroll: true });
      child.remove();
    }
  }
  items.forEach((item, index) => {
    const child = kept.get(keys[index]) ?? make(item);
    child.dataset.key = keys[index];
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
    fill?.(child, item);
  });
}

export const copy = (template) => $(template).content.firstElementChild.cloneNode(true);
export const percent = (object) => (object.label === null ? "" : `${Math.floor(object.score * 100)}%`);
