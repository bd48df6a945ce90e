// What the <fleck-effect> elements of a page share. A browser allows few WebGL contexts, so they have one between
// them, and each copies its picture to a plain canvas.
import { createFleck } from "./index.js";
import type { Fleck, Look, Picture, Renderer, View } from "./index.js";

const LONGEST_STEP = 0.1;

export interface Actor {
  /** Steps and draws. */
  tick(seconds: number): void;
}

export class Stage {
  readonly fleck: Fleck;
  readonly renderer: Renderer;
  readonly #canvas = new OffscreenCanvas(1, 1);
  readonly #actors = new Set<Actor>();
  #request = 0;
  #then = 0;
  #seconds = 0;

  constructor(fleck: Fleck) {
    this.fleck = fleck;
    this.renderer = fleck.createRenderer(
      this.#canvas.getContext("webgl2", { antialias: false, depth: false, premultipliedAlpha: false }),
    );
  }

  /** The actor ticks in each frame, until it rests. */
  wake(actor: Actor): void {
    this.#actors.add(actor);
    if (this.#request) return;

    this.#then = performance.now();
    this.#request = requestAnimationFrame(this.#frame);
  }

  rest(actor: Actor): void {
    this.#actors.delete(actor);
  }

  readonly #frame = (now: number): void => {
    this.#seconds = Math.min(Math.max(now - this.#then, 0) / 1000, LONGEST_STEP);
    this.#then = now;
    this.#request = this.#actors.size > 0 ? requestAnimationFrame(this.#frame) : 0;
    this.#actors.forEach(this.#tick);
  };

  readonly #tick = (actor: Actor): void => {
    actor.tick(this.#seconds);
  };

  /** Fills a canvas with a view's picture. The look's viewport is that canvas. False while the context is lost. */
  show(picture: Picture, view: View, look: Look, onto: CanvasRenderingContext2D): boolean {
    const { gl } = this.renderer;
    const { width, height } = onto.canvas;
    if (this.#canvas.width < width) this.#canvas.width = width;
    if (this.#canvas.height < height) this.#canvas.height = height;

    gl.viewport(0, 0, width, height);
    picture.draw(view, look);
    if (gl.isContextLost()) return false;

    onto.globalCompositeOperation = "copy";
    onto.drawImage(this.#canvas, 0, this.#canvas.height - height, width, height, 0, 0, width, height);
    return true;
  }
}

let shared: Promise<Stage> | undefined;

export function sharedStage(): Promise<Stage> {
  shared ??= createFleck().then((fleck) => new Stage(fleck));
  return shared;
}
