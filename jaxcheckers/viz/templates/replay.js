"use strict";
for (const replay of document.querySelectorAll(".replay")) {
  const one = (selector) => replay.querySelector(selector);
  const all = (selector) => [...replay.querySelectorAll(selector)];
  const frames = all("template");
  const last = frames.length - 1;
  const isEvent = frames.map((frame) => "event" in frame.dataset);
  const alone = "alone" in replay.dataset;
  const [slider, sheet, run, traced] = ["input", ".sheet", ".run", ".traced"].map(one);
  const STANDINGS = { main: "in the main group", stray: "cut off", "cut-off": "cut off", taken: "taken" };
  let shown = Number(replay.dataset.opensAt);
  let chosen = null; // The piece that stays highlighted.
  let playing = null;
  let addressing = null;

  // The frame to which each key leads.
  const nextEvent = () => isEvent.indexOf(true, shown + 1);
  const steps = {
    ArrowLeft: () => shown - 1,
    ArrowRight: () => shown + 1,
    Home: () => 0,
    End: () => last,
    n: () => (nextEvent() < 0 ? last : nextEvent()),
    p: () => isEvent.slice(0, shown).lastIndexOf(true),
  };

  const highlight = (id) => {
    one(".found")?.classList.remove("found");
    const piece = one(`.board [data-piece="${id}"]`);
    const entry = one(`.rosters [data-piece="${id}"]`);
    piece?.classList.add("found");

    // A ring goes round it. Its links are the arcs that start or end at its centre.
    const { e: x, f: y } = piece?.transform.baseVal[0].matrix ?? {};
    const arcs = all(".board .links").flatMap((path) => path.getAttribute("d").split(/(?=M)/));
    const own = arcs.filter((arc) => arc.startsWith(`M${x} ${y}Q`) || arc.endsWith(` ${x} ${y}`));
    one(".board [data-piece]")?.before(traced); // Over the links, and under the discs.
    traced.setAttribute("d", piece ? `${own.join("")}M${x} ${y - 28}a28 28 0 1 1 -1 0z` : "");

    const tag = one(".name-tag");
    tag.hidden = !entry;
    if (!entry) return;
    tag.textContent = `${entry.querySelector("bdi").textContent}: ${STANDINGS[entry.dataset.standing]}`;
    const isHigh = y < one(".board > svg").viewBox.baseVal.height / 2;
    tag.style.inset = isHigh ? "auto auto 4px 50%" : "4px auto auto 50%";
  };

  const showInRosters = () => {
    for (const entry of all(".rosters button")) {
      const piece = one(`.board [data-piece="${entry.dataset.piece}"]`);
      entry.dataset.standing = piece?.dataset.standing ?? "taken";
      entry.querySelector("small").textContent = STANDINGS[entry.dataset.standing];
      entry.setAttribute("aria-pressed", entry.dataset.piece === chosen);
    }
    highlight(chosen);
  };

  const showInSheet = () => {
    one("[aria-current]")?.removeAttribute("aria-current");
    const button = sheet.querySelector(`[data-frame="${Math.max(shown, 1)}"]`);
    if (!button) return;
    if (shown) button.setAttribute("aria-current", "step");
    sheet.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
    button.setAttribute("tabindex", 0);
    if (sheet.contains(document.activeElement)) button.focus({ preventScroll: true });

    // Only the list scrolls: scrollIntoView would move the page as well.
    const box = button.getBoundingClientRect();
    const top = one(".sheet thead").getBoundingClientRect().bottom;
    const { bottom } = sheet.getBoundingClientRect();
    if (box.top < top || box.bottom > bottom || shown === last) {
      sheet.scrollTop += (box.top + box.bottom - top - bottom) / 2;
    }
  };

  const show = (index) => {
    shown = Math.max(0, Math.min(index, last));
    const { content, dataset } = frames[shown];
    for (const part of content.children) {
      one(`[data-slot="${part.dataset.slot}"]`).replaceChildren(...part.cloneNode(true).childNodes);
    }
    for (const line of all(".now")) line.setAttribute("transform", `translate(${dataset.x})`);
    slider.value = shown;
    slider.setAttribute("aria-valuetext", dataset.heading);
    for (const button of all("[data-step]")) {
      button.setAttribute("aria-disabled", shown === (button.dataset.step === "ArrowLeft" ? 0 : last));
    }
    showInSheet();
    showInRosters();
  };

  const pause = () => {
    clearTimeout(playing);
    playing = null;
    run.textContent = "Play";
    // The address waits for a lull, because browsers limit how often it may change.
    clearTimeout(addressing);
    if (alone) addressing = setTimeout(() => history.replaceState(null, "", `#${frames[shown].dataset.anchor}`), 200);
  };

  const go = (index) => {
    show(index);
    pause();
  };

  const play = (index) => {
    show(index);
    if (shown === last) return pause();
    run.textContent = "Pause";
    playing = setTimeout(() => play(shown + 1), isEvent[shown] ? 2500 : 700);
  };

  const nearestFrame = (chart, { clientX, clientY }) => {
    const { x } = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM().inverse());
    const gaps = frames.map((frame) => Math.abs(frame.dataset.x - x));
    return gaps.indexOf(Math.min(...gaps));
  };

  run.onclick = () => (playing === null ? play(shown === last ? 0 : shown + 1) : pause());
  slider.oninput = () => go(Number(slider.value));
  replay.onclick = (event) => {
    const target = event.target.closest("[data-step], [data-frame], [data-piece], .chart, .board");
    if (!target) return;
    event.preventDefault();
    const { step, frame, piece } = target.dataset;
    if (step) return go(steps[step]());
    if (frame) return go(Number(frame));
    if (target.matches(".chart")) return go(nearestFrame(target, event));
    chosen = piece === chosen ? null : piece;
    showInRosters();
  };
  replay.onpointerover = ({ target, pointerType }) => {
    if (pointerType === "mouse") highlight(target.closest(".rosters [data-piece]")?.dataset.piece ?? chosen);
  };
  (alone ? document : replay).addEventListener("keydown", (event) => {
    const step = steps[event.key] ?? steps[event.key.toLowerCase()];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(step());
  });

  const addressed = () => frames.findIndex((frame) => `#${frame.dataset.anchor}` === location.hash);
  window.addEventListener("hashchange", () => addressed() >= 0 && go(addressed()));
  new ResizeObserver(showInSheet).observe(sheet); // As when a phone is turned.
  show(addressed() < 0 ? shown : addressed());
}
