import { SavedBindings } from "./bindings.js";
import type { Effect } from "./effect.js";
import { Resource } from "./engine.js";
import type { Engine } from "./engine.js";
import { FleckError } from "./error.js";
import { NO_WEBGL2 } from "./images.js";
import type { Pointer } from "./native/host.js";
import { COLOR_SPACES } from "./values.js";
import type { Color, Vector } from "./values.js";
import type { View } from "./view.js";

const EXTENSIONS = ["EXT_color_buffer_float", "EXT_color_buffer_half_float", "EXT_float_blend"];
const CLEAR: Color = [0, 0, 0, 0];

/** What `lit` materials get. Colours are linear. */
export interface Sun {
  readonly toward: Vector;
  readonly color: Vector;
  readonly ambient: Vector;
}

export interface DrawOptions {
  /** The x, y, width and height that are set. The default is the whole canvas. */
  readonly viewport?: ArrayLike<number>;
  /** The default is true. */
  readonly depthTest?: boolean;
  readonly sun?: Sun;
  /** Replaces the camera's, after culling and sorting. */
  readonly projection?: ArrayLike<number>;
  /** The block FLECK_UNIFORMS of your shaders, laid out by std140. */
  readonly uniforms?: Float32Array;
}

/** As the command's flags of these names. */
export interface Look extends DrawOptions {
  readonly background?: Color;
  readonly supersample?: number;
  readonly bloom?: number;
  readonly exposure?: number;
  readonly toneMap?: boolean;
}

interface Formats {
  readonly color: GLenum;
  readonly depth: GLenum;
}

const DEFAULTS: Look = {};

function enableExtensions(gl: WebGL2RenderingContext): void {
  for (const name of EXTENSIONS) gl.getExtension(name);
}

function register(engine: Engine, gl: WebGL2RenderingContext | null): number {
  if (!gl || !("texStorage2D" in gl)) throw new FleckError("unsupported", NO_WEBGL2);

  enableExtensions(gl);
  const context = engine.c.GL.registerContext(gl, { majorVersion: 2, enableExtensionsByDefault: false });
  engine.c.GL.makeContextCurrent(context);
  return context;
}

/**
 * Draws views with WebGL 2, and comes back by itself after a lost context. It restores the bindings and switches that
 * it changes. It leaves the blend function and equation, the depth function and the depth mask as it last set them.
 */
export class Renderer extends Resource {
  readonly gl: WebGL2RenderingContext;
  /** Is told why a draw fell short, once for each cause. */
  onError: (error: FleckError) => void = console.warn;
  readonly #context: number;
  readonly #saved: SavedBindings;
  readonly #listening = new AbortController();
  readonly #told = new Set<string>();
  /** The name by which C knows whichever framebuffer is bound. */
  readonly #framebufferName: number;
  readonly #pictures = new Set<Picture>();
  #formats = new WeakMap<object, Formats>();
  #abandoned = false;

  /** @internal */
  constructor(engine: Engine, gl: WebGL2RenderingContext | null) {
    const context = register(engine, gl);
    const saved = new SavedBindings(gl as WebGL2RenderingContext);
    saved.save();
    const renderer = engine.c._web_create_renderer();
    saved.restore();
    if (!renderer) engine.c.GL.deleteContext(context);
    super(engine, renderer);

    this.gl = gl as WebGL2RenderingContext;
    this.#context = context;
    this.#saved = saved;
    this.#framebufferName = engine.c.GL.getNewId(engine.c.GL.framebuffers);
    engine.c.GL.framebuffers[this.#framebufferName] = null;

    // Without preventDefault, the browser would not restore it.
    this.gl.canvas.addEventListener(
      "webglcontextlost",
      (event) => {
        event.preventDefault();
        this.#abandon();
      },
      { signal: this.#listening.signal },
    );
  }

  #abandon(): void {
    this.engine.c._fleck_gl_abandon(this.pointer);
    this.#abandoned = true;
    this.#formats = new WeakMap();
  }

  /** @internal Begins any use of the context. False while that is lost. */
  enter(): boolean {
    const renderer = this.pointer;
    this.engine.c.GL.makeContextCurrent(this.#context);
    if (this.gl.isContextLost()) {
      this.#abandon();
      return false;
    }

    this.#saved.save();
    if (this.#abandoned) {
      enableExtensions(this.gl);
      this.#abandoned = !this.engine.c._web_rebuild_renderer(renderer);
      if (this.#abandoned) return this.leave(false);
      this.#saved.restore();
      this.#saved.save();
    }
    return true;
  }

  /** @internal */
  leave(succeeded: boolean): boolean {
    this.#saved.restore();
    if (succeeded) return true;

    const error = this.engine.error();
    if (!this.#told.has(error.message)) this.onError(error);
    this.#told.add(error.message);
    return false;
  }

  // The queries wait for the GPU's process, so they are made once for each framebuffer.
  #describe(framebuffer: WebGLFramebuffer | null): Formats | undefined {
    const c = this.engine.c;
    const named: (WebGLFramebuffer & { name?: number }) | null = framebuffer;
    if (named) named.name = this.#framebufferName;
    const row = c._web_describe_frame(this.pointer) >> 3;
    delete named?.name;
    if (!row) return undefined;

    const formats = { color: c.HEAPF64[row], depth: c.HEAPF64[row + 1] };
    this.#formats.set(framebuffer ?? this.gl, formats);
    return formats;
  }

  /** @internal Tells C what is bound. */
  setFrame(viewport: ArrayLike<number> | undefined): boolean {
    const { gl } = this;
    const c = this.engine.c;
    const framebuffer = this.#saved.framebuffer;
    c.GL.framebuffers[this.#framebufferName] = framebuffer;
    const formats = this.#formats.get(framebuffer ?? gl) ?? this.#describe(framebuffer);
    if (!formats) return false;

    c._web_set_frame(
      framebuffer ? this.#framebufferName : 0,
      viewport?.[0] ?? 0,
      viewport?.[1] ?? 0,
      viewport?.[2] ?? gl.drawingBufferWidth,
      viewport?.[3] ?? gl.drawingBufferHeight,
      formats.color,
      formats.depth,
      gl.isEnabled(gl.SCISSOR_TEST),
    );
    return true;
  }

  /** @internal */
  drawList(list: Pointer, canvas: Pointer, { depthTest = true, sun, projection, uniforms }: DrawOptions): boolean {
    const { engine } = this;
    if (sun) {
      engine.vector(1, sun.color);
      engine.vector(2, sun.ambient);
    }

    engine.beginArrays(Math.max(projection?.length ?? 0, 16) + (uniforms?.length ?? 0));
    return Boolean(
      engine.c._web_draw(
        this.pointer,
        list,
        canvas,
        sun ? engine.vector(0, sun.toward) : 0,
        engine.floats(projection),
        engine.floats(uniforms),
        uniforms?.byteLength ?? 0,
        depthTest,
      ),
    );
  }

  /** Draws a view's last list into the bound framebuffer. False if it could not draw all, or the context is lost. */
  draw(view: View, options: DrawOptions = DEFAULTS): boolean {
    view.pointerFor(this);
    if (view.recordCount === 0) return true;
    return this.enter() && this.leave(this.setFrame(options.viewport) && this.drawList(view.list, 0, options));
  }

  /** Compiles the shaders and uploads the textures that an effect will need in a view. */
  prepare(effect: Effect, view: View): boolean {
    const pointer = effect.pointerFor(this);
    const space = COLOR_SPACES.indexOf(view.colorSpace);
    return (
      this.enter() && this.leave(Boolean(this.engine.c._web_prepare(this.pointer, pointer, space, view.transparency)))
    );
  }

  /**
   * Sets the GLSL of the shader that materials give as `name`, or with null the hook that shades every particle.
   * Empty source removes it. It throws the compiler's message, and gives false while the context is lost.
   */
  setShader(name: string | null, source: string): boolean {
    const { engine } = this;
    if (!this.enter()) return false;

    const compiled = engine.withText(name ?? "", (nameText) =>
      engine.withText(source, (text) =>
        engine.c._web_set_shader(this.pointer, name === null ? 0 : nameText, source ? text : 0),
      ),
    );
    this.leave(true);
    return Boolean(engine.check(compiled));
  }

  /** Gives one of your textures a number for `Instance.setTexture`. */
  addTexture(texture: WebGLTexture): number {
    const tables = this.engine.c.GL;
    const name = tables.getNewId(tables.textures);
    tables.textures[name] = texture;
    return name;
  }

  removeTexture(name: number): void {
    this.engine.c.GL.textures[name] = null;
  }

  /** It is disposed with the renderer, if not before. */
  createPicture(): Picture {
    return new Picture(this, this.#pictures);
  }

  /** @internal Frees GL objects, or forgets those of a lost context. */
  destroy(call: () => void): void {
    this.engine.c.GL.makeContextCurrent(this.#context);
    if (this.gl.isContextLost()) this.#abandon();
    call();
  }

  protected release(): void {
    const c = this.engine.c;
    for (const picture of this.#pictures) picture.dispose();
    this.destroy(() => {
      c._fleck_gl_destroy(this.pointer);
    });
    this.#listening.abort();
    c.GL.framebuffers[this.#framebufferName] = null;
    c.GL.deleteContext(this.#context);
  }
}

/** A float target with bloom and tone mapping, which makes the same pictures as `fleck render`. */
export class Picture extends Resource {
  readonly #renderer: Renderer;
  readonly #siblings: Set<Picture>;

  /** @internal */
  constructor(renderer: Renderer, siblings: Set<Picture>) {
    const { engine } = renderer;
    super(engine, engine.c._fleck_gl_canvas_create(renderer.pointer, engine.c._web_error()));
    this.#renderer = renderer;
    this.#siblings = siblings.add(this);
  }

  /** Replaces the viewport by a picture of the view's last list, in sRGB with straight alpha. */
  draw(view: View, look: Look = DEFAULTS): boolean {
    const { engine, pointer } = this;
    const renderer = this.#renderer;
    const { viewport, supersample = 1, bloom = 0, exposure = 1, toneMap = false } = look;
    const background = engine.color(look.background ?? CLEAR, view.colorSpace);
    view.pointerFor(this);
    if (!view.list || !renderer.enter()) return false;

    const begun =
      renderer.setFrame(viewport) &&
      engine.c._web_begin_canvas(
        pointer,
        viewport?.[2] ?? renderer.gl.drawingBufferWidth,
        viewport?.[3] ?? renderer.gl.drawingBufferHeight,
        COLOR_SPACES.indexOf(view.colorSpace),
        background,
        supersample,
        bloom,
        exposure,
        toneMap,
      );
    if (!begun) return renderer.leave(false);

    const drawn = renderer.drawList(view.list, pointer, look);
    engine.c._fleck_gl_canvas_end(pointer);
    engine.c._fleck_gl_canvas_show(pointer);
    return renderer.leave(drawn);
  }

  protected release(): void {
    this.#renderer.destroy(() => {
      this.engine.c._fleck_gl_canvas_destroy(this.pointer);
    });
    this.#siblings.delete(this);
  }
}
