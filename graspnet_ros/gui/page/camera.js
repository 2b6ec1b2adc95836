// The camera's picture with outlines, names and the planned grasp, and what a pointer is on.

import { $, copy, mirror, percent, write } from "./dom.js";

const REACH = 14; // CSS pixels beside an outline that still count as on it: a shaft is thin
const GAP = 4;

let shown = null;
let lit = null;

export function showPicture(picture) {
  if (picture === shown) return;
  shown = picture;
  const objects = picture?.objects ?? [];
  if (picture) {
    const [width, height] = picture.size;
    $("camera").src = picture.jpeg;
    $("stage").style.setProperty("--aspect", width / height);
    $("marks").setAttribute("viewBox", `-0.5 -0.5 ${width} ${height}`); // pixel centres are whole
  }
  const number = (object) => object.number;
  mirror($("outlines"), objects, number, () => copy("outline").firstChild, (outline, object) => {
    outline.setAttribute("points", object.outline.join(" "));
    outline.classList.toggle("unknown", object.label === null);
  });
  mirror($("tags"), objects, number, () => copy("tag"), (tag, object) => {
    write(tag, `#${object.number} ${object.label ?? "unknown"} ${percent(object)}`.trim());
    tag.classList.toggle("unknown", object.label === null);
  });
  placeTags();
  light(lit);
}

/** The drop places that lie on the table, by name. */
export function showSpots(spots) {
  mirror($("spots"), Object.keys(spots), (name) => name, () => copy("spot").firstChild, (spot, name) => {
    const [left, top] = [0, 1].map((axis) => Math.min(...spots[name].map((corner) => corner[axis])));
    spot.firstChild.setAttribute("d", `M${spots[name].join("L")}Z`);
    spot.lastChild.setAttribute("transform", `translate(${left + 5} ${top + 14})`);
    write(spot.lastChild, name);
  });
}

/** Two pads, and the line on which they close. */
export function showGrasp(pads) {
  const middle = ([a, b]) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  const lines = pads ? [...pads, pads.map(middle)] : [];
  $("grasp").setAttribute("d", lines.map(([from, to]) => `M${from}L${to}`).join(""));
}

/** Mark one object, or none, in the picture and in the list. */
export function light(number) {
  lit = number;
  for (const element of document.querySelectorAll("polygon, .tag, #objects .row")) {
    element.classList.toggle("lit", element.closest("[data-key]").dataset.key === String(number));
  }
}

/** The object that a pointer is on. Between two that are about as near, it is on neither. */
export function objectAt(event) {
  if (!shown) return null;
  const frame = $("stage").getBoundingClientRect();
  const zoom = frame.width / shown.size[0];
  const at = [(event.clientX - frame.left) / zoom - 0.5, (event.clientY - frame.top) / zoom - 0.5];
  const tag = event.target.closest(".tag");
  if (tag) return shown.objects.find((object) => String(object.number) === tag.dataset.key);
  const [first, second] = shown.objects
    .map((object) => ({ object, away: distance(at, object.outline) * zoom }))
    .sort((a, b) => Math.abs(a.away) - Math.abs(b.away))
    .sort((a, b) => (b.away <= 0) - (a.away <= 0));
  if (!first || first.away > REACH) return null;
  return first.away <= 0 || !second || second.away > 2 * first.away ? first.object : null;
}

/** From a point to a polygon's edge; negative inside. */
function distance([x, y], corners) {
  let least = Infinity;
  let inside = false;
  corners.forEach(([ax, ay], index) => {
    const [bx, by] = corners.at(index - 1);
    const [dx, dy] = [bx - ax, by - ay];
    const along = Math.min(1, Math.max(0, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1)));
    least = Math.min(least, Math.hypot(ax + along * dx - x, ay + along * dy - y));
    if (ay > y !== by > y && x < ax + ((y - ay) / dy) * dx) inside = !inside;
  });
  return inside ? -least : least;
}

/** Each name touches its outline: on the side where it hides least of the objects and other names. */
function placeTags() {
  if (!shown) return;
  const { clientWidth: right, clientHeight: bottom } = $("stage");
  const zoom = right / shown.size[0];
  const outlines = shown.objects.map((object) => object.outline.map(([u, v]) => [u * zoom, v * zoom]));
  const tags = [...$("tags").children].map((tag) => ({ tag, w: tag.offsetWidth, h: tag.offsetHeight }));
  const placed = [];
  tags.forEach(({ tag, w, h }, index) => {
    const end = (axis, sign) => outlines[index].reduce((a, b) => (sign * b[axis] > sign * a[axis] ? b : a));
    const [top, low, left, far] = [end(1, -1), end(1, 1), end(0, -1), end(0, 1)];
    const choices = [
      ...[0.5, 0.1, 0.9].flatMap((share) => [
        [top[0] - w * share, top[1] - h - GAP],
        [low[0] - w * share, low[1] + GAP],
      ]),
      [far[0] + GAP, far[1] - h / 2],
      [left[0] - w - GAP, left[1] - h / 2],
    ].map(([x, y]) => ({ x: Math.max(0, Math.min(x, right - w)), y: Math.max(0, Math.min(y, bottom - h)), w, h }));
    for (const [side, box] of choices.entries()) {
      const near = ([x, y]) => x > box.x - 3 && x < box.x + w + 3 && y > box.y - 3 && y < box.y + h + 3;
      const meets = (other) => other.x < box.x + w && box.x < other.x + other.w && other.y < box.y + h && box.y < other.y + other.h;
      const hidden = outlines.filter((outline) => outline.some(near)).length + placed.filter(meets).length;
      Object.assign(box, { side, cost: hidden - 0.5 * (tag.dataset.side === String(side)) }); // no flicker
    }
    const best = choices.reduce((a, b) => (b.cost < a.cost ? b : a));
    placed.push(best);
    tag.dataset.side = best.side;
    tag.style.translate = `${Math.round(best.x)}px ${Math.round(best.y)}px`;
  });
}

/** Draw an object of the picture that is shown, with a margin, on a canvas. */
export function drawCrop(canvas, object) {
  const [us, vs] = [0, 1].map((axis) => object.outline.map((corner) => corner[axis]));
  const [u0, u1, v0, v1] = [Math.min(...us), Math.max(...us), Math.min(...vs), Math.max(...vs)];
  const zoom = Math.min(canvas.width / (u1 - u0 + 24), canvas.height / (v1 - v0 + 24));
  const pen = canvas.getContext("2d");
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(zoom, 0, 0, zoom, (canvas.width - zoom * (u0 + u1)) / 2, (canvas.height - zoom * (v0 + v1)) / 2);
  pen.drawImage($("camera"), -0.5, -0.5, ...shown.size);
  Object.assign(pen, { strokeStyle: "#17608f", lineWidth: 3 / zoom });
  pen.stroke(new Path2D(`M${object.outline.join("L")}Z`));
}

new ResizeObserver(placeTags).observe($("stage"));
