// Every step, mode and task is already on the page. This shows the ones chosen.
"use strict";

const form = site.find("#choices");
const slider = site.find("#step-slider");
const stops = [...form.querySelectorAll("[data-stop]")];
const step = form.elements.step;

slider.addEventListener("input", () => { step.value = stops[slider.value].dataset.stop; });
stops.forEach((stop, position) => stop.addEventListener("click", () => {
  slider.value = position;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}));

site.bind(form, (choices) => {
  const chosen = stops.find((stop) => stop.dataset.stop === choices.step);
  slider.value = stops.indexOf(chosen);
  slider.setAttribute("aria-valuetext", chosen.textContent);
  for (const stop of stops) stop.classList.toggle("chosen", stop === chosen);
  for (const part of document.querySelectorAll("[data-step], [data-mode], [data-task]")) {
    const differs = Object.entries(part.dataset).some(([name, value]) => choices[name] !== value);
    part.toggleAttribute("hidden", differs);
  }
});
