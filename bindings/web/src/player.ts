// Plays one effect on a canvas.
import type { Camera, Effect, Instance, Look, Picture, View, World } from "./index.js";
import { Orbit } from "./orbit.js";
import type { Placement } from "./orbit.js";
import type { Actor, Stage } from "./stage.js";

/** Between two plays of an effect that ends, in seconds. */
const PAUSE = 0.4;

export class Player implements Actor {
  readonly effect: Effect;
  readonly instance: Instance;
  /** It plays again once it has ended. */
  loops = false;
  readonly #stage: Stage;
  readonly #canvas: CanvasRenderingContext2D;
  readonly #world: World;
  readonly #view: View;
  readonly #picture: Picture;
  readonly #camera: Camera;
  readonly #viewport = [0, 0, 1, 1];
  #look: Look = {};
  #placement: Placement = {};
  #orbit: Orbit | undefined;
  #running = false;
  #visible = false;

  /** It takes over the effect. */
  constructor(stage: Stage, effect: Effect, seed: number, canvas: CanvasRenderingContext2D) {
    const { fleck } = stage;
    this.effect = effect;
    this.#stage = stage;
    this.#canvas = canvas;
    this.#world = fleck.createWorld({ seed });
    this.instance = this.#world.play(effect, { seed, keep: true });
    this.#view = fleck.createView({ colorSpace: effect.colorSpace, opaqueFirst: true });
    this.#picture = stage.renderer.createPicture();
    this.#camera = fleck.createCamera();
  }

  /** A time at which one frame says most about the effect. */
  get stillTime(): number {
    const { endless, duration, lifetime } = this.effect;
    return Math.min(endless ? duration + 0.3 * Math.min(lifetime, 1) : duration / 4, 20);
  }

  get orbit(): Orbit {
    const { width, height } = this.#canvas.canvas;
    this.#orbit ??= new Orbit(this.effect, this.#placement, width, height);
    return this.#orbit;
  }

  place(placement: Placement): void {
    this.#placement = placement;
    this.#orbit = undefined;
  }

  setLook({ background, ...look }: Omit<Look, "background"> & { background?: string }): void {
    // It is parsed here, and not in each frame.
    const { engine } = this.effect;
    const color = engine.color(background ?? "#0000", this.effect.colorSpace) >> 2;
    this.#look = { ...look, viewport: this.#viewport, background: engine.c.HEAPF32.slice(color, color + 4) };
  }

  /** If it is visible it draws again, and goes on doing so while it is running. */
  refresh(visible = this.#visible, running = this.#running): void {
    this.#visible = visible;
    this.#running = running;
    if (visible) this.#stage.wake(this);
    else this.#stage.rest(this);
  }

  tick(seconds: number): void {
    const { effect, instance } = this;
    const ended = !effect.endless && instance.time > effect.duration + PAUSE;
    if (this.#running && ended && this.loops) instance.restart();
    if (this.#running) this.#world.step(seconds);

    const camera = this.#camera;
    camera.width = this.#viewport[2] = this.#canvas.canvas.width;
    camera.height = this.#viewport[3] = this.#canvas.canvas.height;
    this.orbit.aim(camera);
    const shown = this.#stage.show(this.#picture, this.#view.draw(this.#world, camera), this.#look, this.#canvas);
    if (shown && (!this.#running || (ended && !this.loops))) this.#stage.rest(this);
  }

  dispose(): void {
    this.#stage.rest(this);
    for (const resource of [this.#picture, this.#view, this.#world, this.effect]) resource.dispose();
  }
}
