"use strict";
{
  const byId = (id) => document.getElementById(id);
  const frames = [...document.querySelectorAll(".frame")];
  const last = frames.length - 1;
  let shown = 0;
  let timer = null;

  const show = (index) => {
    frames[shown].setAttribute("display", "none");
    shown = Math.max(0, Math.min(index, last));
    frames[shown].setAttribute("display", "inline");

    const facts = frames[shown].dataset;
    for (const id of ["status", "black", "white"]) byId(id).textContent = facts[id];
    for (const end of ["x1", "x2"]) byId("now").setAttribute(end, facts.x);
    byId("slider").value = shown;

    const list = byId("moves");
    const button = list.querySelector(`[data-frame="${shown}"]`);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    button?.setAttribute("aria-current", "step");
    // Only the list scrolls: on a phone, scrollIntoView would carry the board off the screen.
    const top = button ? button.closest("tr").offsetTop : 0;
    if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 40) {
      list.scrollTop = top - list.clientHeight / 2;
    }
  };

  const pause = () => {
    clearInterval(timer);
    timer = null;
    byId("run").textContent = "Play";
  };

  const go = (index) => {
    pause();
    show(index);
  };

  byId("run").onclick = () => {
    if (timer !== null) return pause();
    show(shown === last ? 0 : shown + 1);
    timer = setInterval(() => (shown === last ? pause() : show(shown + 1)), 700);
    byId("run").textContent = "Pause";
  };
  byId("back").onclick = () => go(shown - 1);
  byId("forward").onclick = () => go(shown + 1);
  byId("slider").oninput = (event) => go(Number(event.target.value));
  byId("moves").onclick = ({ target }) => {
    if (target.dataset.frame) go(Number(target.dataset.frame));
  };
  byId("chart").onclick = ({ clientX }) => {
    const { left, width } = byId("black-size").getBoundingClientRect();
    if (width > 0) go(Math.round(((clientX - left) / width) * last));
  };
  document.onkeydown = (event) => {
    const index = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: last }[event.key];
    if (index === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(index);
  };
  show(0);
}
