// Turns and zooms a camera by pointer, by touch and by keyboard.

export interface Steering {
  /** By fractions of the element's height, with y down. */
  turn(x: number, y: number): void;
  /** By clicks of a wheel. */
  zoom(clicks: number): void;
}

const KEY_TURN = 0.05;
const PIXELS_A_CLICK = 100;
/** What a click of the wheel does to the distance, as in orbit_zoom. */
const CLICK_RATIO = 0.88;

const KEYS = new Map<string, (steering: Steering) => void>([
  [
    "ArrowLeft",
    (steering) => {
      steering.turn(-KEY_TURN, 0);
    },
  ],
  [
    "ArrowRight",
    (steering) => {
      steering.turn(KEY_TURN, 0);
    },
  ],
  [
    "ArrowUp",
    (steering) => {
      steering.turn(0, -KEY_TURN);
    },
  ],
  [
    "ArrowDown",
    (steering) => {
      steering.turn(0, KEY_TURN);
    },
  ],
  [
    "+",
    (steering) => {
      steering.zoom(1);
    },
  ],
  [
    "=",
    (steering) => {
      steering.zoom(1);
    },
  ],
  [
    "-",
    (steering) => {
      steering.zoom(-1);
    },
  ],
]);

function gap(a: PointerEvent, b: PointerEvent): number {
  return Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1);
}

/** It listens until the signal is aborted. */
export function listenForSteering(element: HTMLElement, steering: Steering, signal: AbortSignal): void {
  const pointers = new Map<number, PointerEvent>();
  const options = { signal, passive: false };

  element.addEventListener(
    "pointerdown",
    (event) => {
      element.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    },
    options,
  );
  element.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId), options);

  element.addEventListener(
    "pointermove",
    (event) => {
      const before = pointers.get(event.pointerId);
      if (!before) return;

      const other = [...pointers.values()].find((pointer) => pointer !== before);
      const height = element.clientHeight;
      if (other) steering.zoom(Math.log(gap(before, other) / gap(event, other)) / Math.log(CLICK_RATIO));
      else steering.turn((event.clientX - before.clientX) / height, (event.clientY - before.clientY) / height);
      pointers.set(event.pointerId, event);
    },
    options,
  );

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      steering.zoom(Math.max(-1, Math.min(-event.deltaY / PIXELS_A_CLICK, 1)));
    },
    options,
  );

  element.addEventListener(
    "keydown",
    (event) => {
      const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : KEYS.get(event.key);
      if (!action) return;

      event.preventDefault();
      action(steering);
    },
    options,
  );
}
