// <fleck-effect src="campfire.fleck.json"> plays an effect in any page. Importing this module defines it.
import { listenForSteering } from "./controls.js";
import { FleckError, messageOf } from "./error.js";
import type { Effect, EffectSource, Fleck, Instance, LoadOptions, ParameterValue } from "./index.js";
import { Player } from "./player.js";
import { sharedStage } from "./stage.js";

const MAX_PIXEL_RATIO = 2;
const CAMERA_ATTRIBUTES = ["eye", "target", "fov", "ortho"];

const STYLE = `
:host { display: inline-block; position: relative; width: 300px; aspect-ratio: 1; overflow: hidden; }
:host([hidden]) { display: none; }
:host([controls]) { cursor: grab; touch-action: none; }
canvas { position: absolute; width: 100%; height: 100%; }
p { position: absolute; inset: auto 0 0; margin: 0; padding: 0.5em; font: 13px/1.4 system-ui, sans-serif;
    color: #fff; background: #701818e8; overflow-wrap: anywhere; }
p:empty { display: none; }`;

/** Gets an effect some other way than `fleck.load`, such as by importing it. */
export type Loader = (fleck: Fleck) => Promise<Effect>;

/**
 * It fires `load`, or `error` with the cause in the event's `error`. Its attributes:
 * `src`; `paused`; `loop`; `controls`; `seed`; `time` to start at; and as the command's flags `background`, `bloom`,
 * `tone-map`, `exposure`, `supersample`, `eye`, `target`, `fov` and `ortho`.
 */
export class FleckEffectElement extends HTMLElement {
  static readonly observedAttributes = [
    "src",
    "seed",
    "time",
    "paused",
    "loop",
    "controls",
    "background",
    "bloom",
    "tone-map",
    "exposure",
    "supersample",
    ...CAMERA_ATTRIBUTES,
  ];

  readonly #internals = this.attachInternals();
  readonly #canvas = document.createElement("canvas");
  readonly #message = document.createElement("p");
  readonly #parameters = new Map<string, ParameterValue>();
  readonly #calm = matchMedia("(prefers-reduced-motion: reduce)");
  readonly #sight = new IntersectionObserver((entries) => {
    this.#see(entries);
  });
  readonly #size = new ResizeObserver(() => {
    this.#resize();
  });
  #steering = new AbortController();
  #loader: Loader | undefined;
  /** The number of the newest load, and whether that has yet to begin. */
  #loads = 0;
  #pending = false;
  #player: Player | undefined;
  #visible = false;
  /** The viewer has asked for motion, whatever the system prefers. */
  #asked = false;

  constructor() {
    super();
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    this.#message.part.add("error");
    this.#message.role = "alert";
    this.#canvas.role = "img";

    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [style];
    root.append(this.#canvas, this.#message);
  }

  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(src: string) {
    this.setAttribute("src", src);
  }

  /** Undefined until it has loaded, which it does on coming into view. */
  get effect(): Effect | undefined {
    return this.#player?.effect;
  }

  get instance(): Instance | undefined {
    return this.#player?.instance;
  }

  /** It is also paused where reduced motion is preferred, until `play` is called. */
  get paused(): boolean {
    return this.hasAttribute("paused") || (this.#calm.matches && !this.#asked);
  }

  play(): void {
    this.#asked = true;
    this.removeAttribute("paused");
    this.#refresh();
  }

  pause(): void {
    this.setAttribute("paused", "");
  }

  seek(seconds: number): void {
    this.#player?.instance.seek(seconds);
    this.#refresh();
  }

  /** Sets a parameter, now and in the effects that are loaded later. */
  set(name: string, value: ParameterValue): void {
    this.#player?.instance.set(name, value);
    this.#parameters.set(name, value);
    if (this.paused) this.seek(this.#player?.instance.time ?? 0);
  }

  resetParameters(): void {
    for (const { name, kind, initial } of this.effect?.parameters ?? [])
      this.instance?.set(name, kind === "number" ? initial[0] : initial);
    this.#parameters.clear();
  }

  /** Plays something that has no URL. If that fails, the effect before it plays on. */
  load(source: EffectSource | Loader, options?: LoadOptions): void {
    this.#loader = typeof source === "function" ? (source as Loader) : (fleck) => fleck.load(source, options);
    this.#reload();
  }

  connectedCallback(): void {
    this.#sight.observe(this);
    this.#size.observe(this);
    this.#calm.addEventListener("change", this.#refresh);
    this.#reload();
  }

  disconnectedCallback(): void {
    this.#sight.disconnect();
    this.#size.disconnect();
    this.#calm.removeEventListener("change", this.#refresh);
    this.#visible = false;
    this.#loads++;
    this.#player?.dispose();
    this.#player = undefined;
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (name === "src" && value) this.load(value);
    else if (name === "seed") this.#reload();
    else if (name === "controls") this.#setControls(value !== null);
    else if (value !== before)
      this.#guard(() => {
        this.#apply([name]);
      });
  }

  #see(entries: IntersectionObserverEntry[]): void {
    this.#visible = entries[entries.length - 1].isIntersecting;
    void this.#loadIfSeen();
    this.#refresh();
  }

  #resize(): void {
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const width = Math.max(Math.round(this.clientWidth * ratio), 1);
    const height = Math.max(Math.round(this.clientHeight * ratio), 1);
    if (this.#canvas.width === width && this.#canvas.height === height) return;

    this.#canvas.width = width;
    this.#canvas.height = height;
    this.#refresh();
  }

  readonly #refresh = (): void => {
    this.#player?.refresh(this.#visible, !this.paused);
  };

  #reload(): void {
    this.#loads++;
    this.#pending = true;
    void this.#loadIfSeen();
  }

  async #loadIfSeen(): Promise<void> {
    const loader = this.#loader;
    const load = this.#loads;
    if (!this.#pending || !this.#visible || !loader) return;
    this.#pending = false;

    try {
      const stage = await sharedStage();
      const effect = await loader(stage.fleck);
      if (load !== this.#loads) {
        effect.dispose();
        return;
      }
      this.#start(
        new Player(stage, effect, this.#number("seed") ?? 1, this.#canvas.getContext("2d") as CanvasRenderingContext2D),
      );
    } catch (error) {
      if (load === this.#loads) this.#fail(error);
    }
  }

  #start(player: Player): void {
    this.#player?.dispose();
    this.#player = player;
    this.#message.textContent = "";
    this.#canvas.ariaLabel = player.effect.name || "A particle effect";
    for (const { name } of player.effect.parameters) {
      const value = this.#parameters.get(name);
      if (value !== undefined)
        this.#guard(() => {
          player.instance.set(name, value);
        });
    }

    this.#resize();
    this.#apply(["time", ...CAMERA_ATTRIBUTES]);
    this.dispatchEvent(new Event("load"));
  }

  // Follows the attributes. Of the camera's and the time, only a change counts.
  #apply(changed: string[]): void {
    const player = this.#player;
    if (!player) return;

    player.loops = this.hasAttribute("loop");
    player.setLook({
      background: this.getAttribute("background") ?? undefined,
      bloom: this.#number("bloom"),
      toneMap: this.hasAttribute("tone-map"),
      exposure: this.#number("exposure"),
      supersample: this.#number("supersample"),
    });
    if (changed.some((name) => CAMERA_ATTRIBUTES.includes(name)))
      player.place({
        eye: this.#numbers("eye", 3),
        target: this.#numbers("target", 3),
        fov: this.#number("fov"),
        ortho: this.#number("ortho"),
      });

    const time = this.#number("time") ?? (this.paused ? player.stillTime : 0);
    if (changed.includes("time") && time !== player.instance.time) player.instance.seek(time);
    this.#refresh();
  }

  #numbers(name: string, count: number): number[] | undefined {
    const text = this.getAttribute(name)?.trim();
    const numbers = text ? text.split(/[\s,]+/).map(Number) : undefined;
    if (numbers && (numbers.length !== count || !numbers.every(Number.isFinite)))
      throw new FleckError(
        "argument",
        `${name}="${text ?? ""}" must be ${count > 1 ? `${String(count)} numbers` : "a number"}`,
      );
    return numbers;
  }

  #number(name: string): number | undefined {
    return this.#numbers(name, 1)?.[0];
  }

  #setControls(on: boolean): void {
    this.#steering.abort();
    this.#steering = new AbortController();
    this.#internals.role = on ? "application" : null;
    this.#internals.ariaLabel = on ? "The effect. The arrow keys turn it, and plus and minus zoom." : null;
    if (!on) return;

    if (!this.hasAttribute("tabindex")) this.tabIndex = 0;
    listenForSteering(
      this,
      {
        turn: (x, y) => {
          if (this.effect?.dimensions === 3) this.#player?.orbit.turn(x, y);
          this.#refresh();
        },
        zoom: (clicks) => {
          this.#player?.orbit.zoom(clicks);
          this.#refresh();
        },
      },
      this.#steering.signal,
    );
  }

  #guard(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#message.textContent = messageOf(error);
    this.dispatchEvent(new ErrorEvent("error", { error, message: messageOf(error) }));
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "fleck-effect": FleckEffectElement;
  }
}

if (!customElements.get("fleck-effect")) customElements.define("fleck-effect", FleckEffectElement);
