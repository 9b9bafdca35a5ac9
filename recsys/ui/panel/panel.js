// The markup comes from recsys/charts/markup.py, which has escaped all text in it.
const [REACH_PX, LEAST_BOX_PX] = [14, 6];

const tipOf = (mark) => mark && { text: mark.dataset.tip, at: mark.getBoundingClientRect() };

// Dots are too small to point at, so the nearest one within reach answers.
function tipAt({ target, clientX, clientY }) {
  const [own, frame] = [target.closest("[data-tip]"), target.closest(".frame")];
  const dots = frame?.querySelector(".dots");
  if (own || !dots) return tipOf(own);
  const { left, top, width, height } = frame.getBoundingClientRect();
  const [spots, texts] = (dots.parsed ??= JSON.parse(dots.textContent));
  let [nearest, least] = [null, REACH_PX];
  spots.forEach(([across, down], i) => {
    const [x, y] = [left + (across * width) / 100, top + (down * height) / 100];
    const away = Math.hypot(x - clientX, y - clientY);
    if (away < least) [nearest, least] = [{ text: texts[i], at: new DOMRect(x - 3, y - 3, 6, 6) }, away];
  });
  return nearest;
}

function showTip(root, told) {
  const { tip } = root;
  tip.hidden = !told;
  if (!told) return;
  tip.textContent = told.text;
  const [at, within] = [told.at, root.getBoundingClientRect()];
  const left = at.left + at.width / 2 - within.left - tip.offsetWidth / 2;
  const above = at.top - within.top - tip.offsetHeight - 8;
  tip.style.left = `${Math.max(0, Math.min(left, within.width - tip.offsetWidth))}px`;
  tip.style.top = `${above < 0 ? at.bottom - within.top + 8 : above}px`;
}

function dragBox(frame, start, choose) {
  const area = frame.getBoundingClientRect();
  const share = (at, from, size) => Math.min(Math.max((at - from) / size, 0), 1);
  const corners = (event) => ({
    x: [start, event].map(({ clientX }) => share(clientX, area.left, area.width)),
    y: [start, event].map(({ clientY }) => share(clientY, area.top, area.height)),
  });
  const values = (shares, range) => {
    const [first, last] = range.split(" ").map(Number);
    return shares.map((along) => first + along * (last - first));
  };
  const box = frame.appendChild(document.createElementNS(frame.namespaceURI, "rect"));
  box.classList.add("dragged");
  frame.setPointerCapture(start.pointerId);
  frame.onpointermove = (event) => {
    const { x, y } = corners(event);
    const sides = { x: Math.min(...x), y: Math.min(...y), width: x[1] - x[0], height: y[1] - y[0] };
    for (const [side, size] of Object.entries(sides)) box.setAttribute(side, `${100 * Math.abs(size)}%`);
  };
  frame.onpointerup = frame.onpointercancel = (event) => {
    frame.onpointermove = frame.onpointerup = frame.onpointercancel = null;
    const isBox = Math.min(box.width.baseVal.value, box.height.baseVal.value) > LEAST_BOX_PX;
    box.remove();
    if (!isBox || event.type === "pointercancel") return;
    const { x, y } = corners(event);
    choose({ x: values(x, frame.dataset.x), y: values(y, frame.dataset.y) });
  };
}

// Repeats `action`, but not just after a key or a click, whose own rerun comes first.
function whileIdle(action, everyMs) {
  const listening = new AbortController();
  let timer;
  const restart = () => {
    clearInterval(timer);
    timer = setInterval(action, everyMs);
  };
  for (const type of ["keydown", "pointerup"]) {
    document.addEventListener(type, restart, { capture: true, signal: listening.signal });
  }
  restart();
  return () => {
    clearInterval(timer);
    listening.abort();
  };
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".panel") ?? add(parentElement, "div", "panel");
  const choose = (choice) => setTriggerValue("chosen", { choice });
  if (root.shown !== data.html) {
    const focused = parentElement.activeElement?.dataset.choice;
    root.innerHTML = root.shown = data.html;
    root.tip = Object.assign(add(root, "div", "tip"), { hidden: true });
    if (focused) root.querySelector(`[data-choice="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
  root.onpointermove = (event) => showTip(root, event.buttons ? null : tipAt(event));
  root.onpointerleave = ({ pointerType }) => pointerType === "touch" || showTip(root, null);
  root.onpointerdown = (event) => {
    showTip(root, tipAt(event));
    const frame = event.target.closest(".boxes .frame");
    if (frame && event.button === 0) dragBox(frame, event, choose);
  };
  root.onclick = ({ target }) => {
    const choice = target.closest("[data-choice]")?.dataset.choice;
    if (choice) choose(choice);
  };
  root.onkeyup = ({ key, target }) => showTip(root, key === "Tab" && tipOf(target.closest("[data-tip]")));
  root.onkeydown = (event) => {
    if (!event.target.matches('[role="button"]') || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    root.onclick(event);
  };
  root.stop?.();
  return (root.stop = data.rerunEveryMs ? whileIdle(() => choose(null), data.rerunEveryMs) : undefined);
}
