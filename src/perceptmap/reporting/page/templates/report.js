"use strict";
// The page is whole without this script, which adds picking, switching, zooming and sorting. It words no finding and
// draws no map: all of those are in the page already.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const one = (selector, root = document) => root.querySelector(selector);

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Picking

const explorer = one("#explorer"), picker = one("#picker");
const shown = () => one("figure", explorer);
let picked = null;

function answerOf(figure, name) {
  figure.answers ??= new Map(JSON.parse(figure.dataset.answers ?? "[]").map(([own, ...rest]) => [own, rest]));
  return figure.answers.get(name) ?? [[], []];
}

function pickOut(name) {
  for (const figure of all("figure:has(.map)")) {
    const [rivals] = answerOf(figure, name), marks = all(".object", figure);
    const own = marks.find((mark) => mark.dataset.name === name), view = one(".drawn", figure).viewBox.baseVal;
    const place = ({ style }) => `${parseFloat(style.left) * view.width / 100} ${parseFloat(style.top) * view.height / 100}`;
    figure.classList.toggle("picking", Boolean(own));
    for (const part of all("[data-name]", figure)) {
      part.classList.toggle("picked", part.dataset.name === name);
      part.classList.toggle("rival", rivals.includes(part.dataset.name));
    }
    for (const mark of marks) one("button", mark).ariaPressed = mark.dataset.name === picked;
    const joined = own && !one(".arrow[data-name]", figure) ? all(".object.rival", figure) : [];
    one(".rivals", figure).setAttribute("d", joined.map((mark) => `M${place(own)} ${place(mark)}`).join(""));
  }
}

function pick(name) {
  pickOut((picked = name));
  one("#picked").hidden = name === null;
  one("#picked a").textContent = name;
  one("#answer").replaceChildren();
  if (picker) picker.value = name ?? "";
  if (name === null || !explorer) return;
  const [, lines] = answerOf(shown(), name), { whose } = shown().dataset;
  const items = lines.flatMap(([topic, text]) => [make("dt", {}, topic), make("dd", {}, text)]);
  one("#answer").append(
    make("h2", {}, name),
    make("p", { className: "note" }, one(".switch [name=whose]") ? whose : ""),
    items.length ? make("dl", {}, ...items) : make("p", {}, "It is not on this map."),
  );
}

// A tap need not be exact: it takes the nearest marker or label within a finger's reach.
function objectAt({ target, clientX: x, clientY: y }) {
  const frame = target.closest?.(".frame");
  let nearest = target.closest?.(".object"), reach = 22;
  for (const part of frame && !nearest ? all(".object :is(.dot, .label)", frame) : []) {
    const box = part.getBoundingClientRect();
    const gap = Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
    if (gap < reach && getComputedStyle(part).opacity > 0) [nearest, reach] = [part.closest(".object"), gap];
  }
  return nearest?.dataset.name ?? null;
}

let dragged = false, pointed = null;
document.addEventListener("click", (event) => {
  if (!event.target.closest(".frame") || (dragged && event.detail)) return;
  const name = objectAt(event);
  pick(name === picked ? null : name);
});
document.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "mouse" || event.buttons) return;
  const name = objectAt(event);
  if (name !== pointed && picked === null) pickOut(name);
  pointed = name;
});
document.addEventListener("keydown", (event) => event.key === "Escape" && pick(null));
one("#picked button").addEventListener("click", () => pick(null));
picker?.addEventListener("change", () => pick(picker.value || null));

// Zooming. The frame scrolls over a larger layer, on which labels keep their size.

function tidy(frame) {
  const taken = [], zoomed = frame.classList.contains("zoomed"), marks = all(".mark", frame);
  const absent = new Set(marks.filter((mark) => getComputedStyle(mark).getPropertyValue("--absent")));
  for (const mark of marks) {
    const label = one(".label", mark), side = mark.offsetLeft > mark.parentNode.offsetWidth / 2 ? -1 : 1;
    label.style.left = absent.has(mark) ? `calc(${side} * (${label.offsetWidth / 2 + 2}px + var(--r)))` : "";
    label.style.top = absent.has(mark) ? 0 : "";
  }
  const boxes = new Map(marks.map((mark) => [mark, one(".label", mark).getBoundingClientRect()]));
  for (const mark of [...marks.filter((mark) => !absent.has(mark)), ...absent]) {
    const a = boxes.get(mark), free = !taken.some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    if (free) taken.push(a);
    mark.classList.toggle("fits", zoomed && free);
    mark.classList.toggle("covered", zoomed && !free);
  }
}

function zoom(frame, factor, { clientX, clientY } = {}) {
  const before = frame.k ?? 1, after = (frame.k = Math.min(Math.max(before * factor, 1), 17)), box = frame.getBoundingClientRect();
  const focus = clientX === undefined && one(".object.picked", frame)?.getBoundingClientRect();
  const x = clientX - box.left || box.width / 2, y = clientY - box.top || box.height / 2;
  const left = (frame.scrollLeft + (focus ? focus.left - box.left : x)) * after / before - x;
  const top = (frame.scrollTop + (focus ? focus.top - box.top : y)) * after / before - y;
  frame.style.setProperty("--k", after);
  frame.classList.toggle("zoomed", after > 1.001);
  frame.scrollTo(left, top);
  if (explorer?.contains(frame)) for (const button of all("[data-zoom]")) button.disabled = button.dataset.zoom < 1 && after <= 1.001;
  tidy(frame);
}

function enliven(frame) {
  let apart = null;
  const fingers = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(frame, Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 30) / 100), event);
  }, { passive: false });
  frame.addEventListener("touchstart", ({ touches }) => (apart = touches.length === 2 ? fingers(touches) : null), { passive: true });
  frame.addEventListener("touchmove", (event) => {
    if (!apart || event.touches.length !== 2) return;
    event.preventDefault();
    const [a, b] = event.touches, middle = { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 };
    zoom(frame, fingers(event.touches) / apart, middle);
    apart = fingers(event.touches);
  }, { passive: false });
  frame.addEventListener("pointerdown", () => (dragged = false));
  frame.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || !event.buttons || !(frame.k > 1)) return;
    frame.scrollBy(-event.movementX, -event.movementY);
    dragged ||= Math.hypot(event.movementX, event.movementY) > 1;
  });
  if (one(".no-w, .no-n", frame)) new ResizeObserver(() => tidy(frame)).observe(frame);
}

// Switching: the main map gives way to a copy of another of the page's maps.

function show(source) {
  const figure = source.cloneNode(true), frame = one(".frame", figure);
  if (source.isConnected || source.dataset.whose !== views[0].dataset.whose) figure.removeAttribute("id");
  one(".title", figure).replaceWith(make("h2", { className: "title" }, one(".title", figure).textContent));
  for (const button of all("button", figure)) button.tabIndex = 0;
  shown().replaceWith(figure);
  enliven(frame);
  zoom(frame, 0);
  pick(picked);
}

function addSwitch(name, label) {
  const values = [...new Set(views.map((view) => view.dataset[name]))];
  if (values.length < 2) return;
  const radios = values.map((value, k) => make("label", {}, make("input", { type: "radio", name, value, checked: !k }), value));
  const group = make("div", { className: "switch", role: "radiogroup", ariaLabel: label }, ...radios);
  group.addEventListener("change", () => {
    const suits = (view, key) => view.dataset[key] === (one(`.switch [name=${key}]:checked`)?.value ?? view.dataset[key]);
    const view = views.find((view) => suits(view, "whose") && suits(view, "plane")) ?? views.find((view) => suits(view, name));
    for (const radio of all(".switch input")) radio.checked = radio.value === view.dataset[radio.name];
    show(view);
  });
  one(".controls").append(group);
}

all(".frame").forEach(enliven);
const views = explorer ? [...all("figure[data-plane]"), ...all("figure", one("#waves").content)] : [];
if (explorer) {
  one(".controls").hidden = false;
  addSwitch("whose", "Whose map");
  addSwitch("plane", "Dimensions");
  shown().replaceWith(shown().cloneNode(true));
  show(views[0]);
  for (const button of all("[data-zoom]")) button.addEventListener("click", () => zoom(one(".frame", explorer), button.dataset.zoom));
}

// Tables

const words = new Intl.Collator(undefined, { numeric: true });

function sort(table, heading) {
  const numeric = heading.classList.contains("number"), body = table.tBodies[0];
  const rising = heading.ariaSort ? heading.ariaSort === "descending" : !numeric;
  const key = (row) => {
    const text = row.cells[heading.cellIndex].firstChild?.nodeValue ?? "";
    return !text ? null : numeric ? parseFloat(text.replace("−", "-").replace("<0.001", "0").replace(/[,+]/g, "").replace("inf", "Infinity")) : text;
  };
  const order = ([a], [b]) => (a === null) - (b === null) || (rising ? 1 : -1) * (numeric ? a - b : words.compare(a, b));
  body.append(...[...body.rows].map((row) => [key(row), row]).sort(order).map(([, row]) => row));
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = rising ? "ascending" : "descending";
}

for (const table of all(".scroll > .data")) {
  const rows = table.tBodies[0].rows, unfold = make("button", { type: "button", className: "unfold", ariaExpanded: false });
  const fold = () => {
    const most = unfold.ariaExpanded === "true" ? Infinity : table.dataset.open ?? Infinity;
    [...rows].forEach((row, k) => row.classList.toggle("folded", k >= most));
    unfold.textContent = most < rows.length ? `Show the other ${rows.length - most} rows` : "Show fewer rows";
  };
  unfold.addEventListener("click", () => fold((unfold.ariaExpanded = unfold.ariaExpanded !== "true")));
  if (table.dataset.open) table.parentNode.after(unfold);
  fold();
  for (const heading of rows.length > 2 ? table.tHead.rows[0].cells : []) {
    heading.append(make("button", { type: "button" }, ...heading.childNodes));
    heading.addEventListener("click", () => fold(sort(table, heading)));
  }
}

// Whatever is wider than its place says so, and can be scrolled by keyboard.
for (const scroll of all(".scroll")) {
  const hint = make("p", { className: "note screen", hidden: true }, "Scroll sideways for the rest →");
  scroll.before(hint);
  new ResizeObserver(() => {
    hint.hidden = scroll.scrollWidth <= scroll.clientWidth + 1;
    hint.hidden ? scroll.removeAttribute("tabindex") : (scroll.tabIndex = 0);
  }).observe(scroll);
}
