// Fleck among the sprites of PixiJS 8.
import { Matrix, Point, RenderContainer } from "pixi.js";
import type { Bounds, DestroyOptions, Renderer as PixiRenderer, WebGLRenderer } from "pixi.js";

import { FleckError } from "./index.js";
import type {
  Box,
  Camera,
  Effect,
  Fleck,
  Instance,
  PlayOptions,
  Renderer,
  View,
  World,
  WorldOptions,
} from "./index.js";

export { importEmitter } from "./importer.js";

const TINT_HOOK = `
FLECK_UNIFORMS { vec4 container_tint; };

vec4 fleck_hook(fleck_fragment fragment)
{
    return fragment.color * vec4(container_tint.rgb, 1.0) * container_tint.a;
}`;
const OPAQUE_WHITE = ~0;

interface Drawer {
  readonly renderer: Renderer;
  tints: boolean;
}

const toClip = new Matrix();
const shifted = new Matrix();
const corner = new Point();
const box: Box = { min: [0, 0, 0], max: [0, 0, 0] };

/**
 * A world of effects in pixels with y down, drawn in its place among its siblings and under its transform, tint, alpha,
 * masks and filters. It needs Pixi's WebGL renderer.
 */
export class FleckContainer extends RenderContainer {
  readonly world: World;
  /** Set its `sort` to order effects by y. Its matrices follow the container. */
  readonly camera: Camera;
  readonly #fleck: Fleck;
  readonly #view: View;
  readonly #drawers = new Map<PixiRenderer, Drawer>();
  readonly #options = {
    viewport: [0, 0, 1, 1],
    depthTest: false,
    projection: new Float32Array(16),
    uniforms: new Float32Array(4),
  };

  constructor(fleck: Fleck, options: Omit<WorldOptions, "yDown" | "zUp" | "leftHanded"> = {}) {
    super({ label: "FleckContainer" });
    this.world = fleck.createWorld({ ...options, yDown: true });
    this.camera = fleck.createCamera().screen();
    this.#fleck = fleck;
    this.#view = fleck.createView({ colorSpace: "gamma" });
    this.addBounds = (bounds) => {
      this.#addBounds(bounds);
    };
  }

  play(effect: Effect, options?: PlayOptions): Instance {
    return this.world.play(effect, options);
  }

  /** Steps the world. From a ticker: `ticker.deltaMS / 1000`. */
  update(seconds: number): void {
    this.world.step(seconds);
    this.onViewUpdate();
  }

  #addBounds(bounds: Bounds): void {
    this.world.forEachInstance((instance) => {
      if (instance.getBounds(box)) bounds.addFrame(box.min[0], box.min[1], box.max[0], box.max[1]);
    });
  }

  /** The renderer that draws for one of Pixi's: for `setShader` and `addTexture`. */
  rendererFor(pixi: PixiRenderer): Renderer {
    return this.#drawerFor(pixi).renderer;
  }

  #drawerFor(pixi: PixiRenderer): Drawer {
    let drawer = this.#drawers.get(pixi);
    if (!drawer) {
      if (!("gl" in pixi))
        throw new FleckError("unsupported", 'Fleck draws with WebGL 2; start Pixi with preference: "webgl"');
      drawer = { renderer: this.#fleck.createRenderer(pixi.gl), tints: false };
      this.#drawers.set(pixi, drawer);
    }
    return drawer;
  }

  override render(renderer: PixiRenderer): void {
    const drawer = this.#drawerFor(renderer);
    const pixi = renderer as WebGLRenderer;
    if (!this.#place(pixi) || this.#view.draw(this.world, this.camera).recordCount === 0) return;

    // Most containers are never tinted, and then pay for no hook.
    if (this.#findTint(pixi) && !drawer.tints) drawer.tints = drawer.renderer.setShader(null, TINT_HOOK);
    pixi.state.resetState();
    drawer.renderer.draw(this.#view, this.#options);
    pixi.state.resetState();
  }

  // Sets the viewport and the projection. False if the container has no area.
  #place(pixi: WebGLRenderer): boolean {
    const { viewport: area, renderTarget: target } = pixi.renderTarget;
    const { viewport, projection } = this.#options;
    viewport[0] = area.x;
    viewport[1] = target.isRoot ? target.pixelHeight - area.height - area.y : area.y;
    viewport[2] = area.width;
    viewport[3] = area.height;

    const { projectionMatrix, worldTransformMatrix, offset } = pixi.globalUniforms.globalUniformData;
    shifted.copyFrom(worldTransformMatrix).translate(-offset.x, -offset.y);
    toClip.copyFrom(projectionMatrix).append(shifted).append(this.groupTransform);
    const { a, b, c, d } = toClip;
    const determinant = Math.abs(a * d - b * c);
    if (!(determinant > 0)) return false;

    this.#coverViewport(Math.sqrt((determinant * area.width * area.height) / 4));
    projection.set(this.camera.projection);
    projection[0] = a;
    projection[1] = b;
    projection[4] = c;
    projection[5] = d;
    projection[12] = toClip.tx;
    projection[13] = toClip.ty;
    return true;
  }

  // Particles are culled and sorted by an upright camera around all that is in sight, so that they turn and mirror with
  // the container. `zoom` is the pixels in one of the container's units.
  #coverViewport(zoom: number): void {
    const { a, b, c, d } = toClip;
    const determinant = Math.abs(a * d - b * c);
    const halfWidth = (Math.abs(c) + Math.abs(d)) / determinant;
    const halfHeight = (Math.abs(a) + Math.abs(b)) / determinant;
    const middle = toClip.applyInverse(corner.set(0, 0), corner);

    const { camera } = this;
    camera.width = Math.ceil(2 * halfWidth * zoom);
    camera.height = Math.ceil(2 * halfHeight * zoom);
    camera.projection[0] = 1 / halfWidth;
    camera.projection[5] = -1 / halfHeight;
    camera.projection[12] = -middle.x / halfWidth;
    camera.projection[13] = middle.y / halfHeight;
  }

  // Pixi packs colours with red in the lowest byte. False if it is white.
  #findTint(pixi: WebGLRenderer): boolean {
    const outer = pixi.globalUniforms.globalUniformData.worldColor;
    const own = this.groupColorAlpha;
    for (let i = 0; i < 4; i++)
      this.#options.uniforms[i] = (((outer >> (8 * i)) & 255) * ((own >> (8 * i)) & 255)) / 255 ** 2;
    return (outer & own) !== OPAQUE_WHITE;
  }

  /** Frees its world and its GPU memory too. The effects stay. */
  override destroy(options?: DestroyOptions): void {
    for (const { renderer } of this.#drawers.values()) renderer.dispose();
    this.#view.dispose();
    this.world.dispose();
    super.destroy(options);
  }
}
