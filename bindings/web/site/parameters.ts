// A control for each of an effect's parameters.
import type { Effect, Parameter, ParameterValue } from "@fleck/web";

type Change = (value: ParameterValue) => void;

function input(properties: Record<string, string>): HTMLInputElement {
  return Object.assign(document.createElement("input"), properties);
}

function slider({ name, initial: [initial], min, max }: Parameter, change: Change): HTMLElement[] {
  const reach = 3 * (Math.abs(initial) || 1 / 3);
  const low = min ?? (initial < 0 ? -reach : 0);
  const high = max ?? low + reach + Math.abs(low);
  const range = input({
    type: "range",
    ariaLabel: name,
    min: String(low),
    max: String(high),
    step: String((high - low) / 120),
    value: String(initial),
  });
  const shown = Object.assign(document.createElement("output"), { value: initial.toPrecision(3) });

  range.addEventListener("input", () => {
    shown.value = range.valueAsNumber.toPrecision(3);
    change(range.valueAsNumber);
  });
  return [range, shown];
}

function vectorBoxes({ name, initial }: Parameter, change: Change): HTMLElement[] {
  const boxes = initial.map((value, axis) =>
    input({
      type: "number",
      step: "any",
      ariaLabel: `${name} ${"xyz"[axis]}`,
      value: String(Number(value.toPrecision(6))),
    }),
  );
  for (const box of boxes)
    box.addEventListener("input", () => {
      change(boxes.map((each) => each.valueAsNumber));
    });
  return boxes;
}

function colorPicker({ name, initial }: Parameter, effect: Effect, change: Change): HTMLElement[] {
  const encode = (value: number): number =>
    effect.colorSpace === "gamma" ? value : value < 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055;
  const bytes = initial.slice(0, 3).map((value) => Math.round(255 * encode(Math.min(Math.max(value, 0), 1))));
  const picker = input({
    type: "color",
    ariaLabel: name,
    value: `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`,
  });
  picker.addEventListener("input", () => {
    change(picker.value);
  });
  return [picker];
}

/** A label and a row of controls for each. */
export function parameterRows(effect: Effect, set: (name: string, value: ParameterValue) => void): HTMLElement[] {
  return effect.parameters.flatMap((parameter) => {
    const change: Change = (value) => {
      set(parameter.name, value);
    };
    const row = document.createElement("div");
    if (parameter.kind === "number") row.append(...slider(parameter, change));
    else if (parameter.kind === "vector") row.append(...vectorBoxes(parameter, change));
    else row.append(...colorPicker(parameter, effect, change));

    return [Object.assign(document.createElement("span"), { textContent: parameter.name, title: parameter.help }), row];
  });
}
