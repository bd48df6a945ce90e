// The bindings and switches that a draw changes. A browser knows these without asking the GPU's process, and
// hands them back with no garbage.

// Fleck's textures are on the first units, and its two atlases are arrays.
const UNITS = 7;
const ARRAY_UNITS = [4, 5];
// FLECK_GL_UNIFORM_BINDING
const UNIFORM_BINDING = 11;

export class SavedBindings {
  readonly #gl: WebGL2RenderingContext;
  readonly #switches: GLenum[];
  readonly #flags: GLenum[];
  readonly #enabled: boolean[] = [];
  readonly #flagged: boolean[] = [];
  readonly #textures: (WebGLTexture | null)[] = [];
  #program: WebGLProgram | null = null;
  #vertexArray: WebGLVertexArrayObject | null = null;
  #arrayBuffer: WebGLBuffer | null = null;
  #uniformBuffer: WebGLBuffer | null = null;
  #uniformBlock: WebGLBuffer | null = null;
  #readFramebuffer: WebGLFramebuffer | null = null;
  #activeTexture = 0;
  framebuffer: WebGLFramebuffer | null = null;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#switches = [gl.BLEND, gl.CULL_FACE, gl.DEPTH_TEST, gl.POLYGON_OFFSET_FILL, gl.SAMPLE_ALPHA_TO_COVERAGE];
    this.#flags = [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL];
  }

  #target(unit: number): GLenum {
    return ARRAY_UNITS.includes(unit) ? this.#gl.TEXTURE_2D_ARRAY : this.#gl.TEXTURE_2D;
  }

  /** Saves them, and turns the switches off. */
  save(): void {
    const gl = this.#gl;
    this.#program = gl.getParameter(gl.CURRENT_PROGRAM) as WebGLProgram | null;
    this.#vertexArray = gl.getParameter(gl.VERTEX_ARRAY_BINDING) as WebGLVertexArrayObject | null;
    this.#arrayBuffer = gl.getParameter(gl.ARRAY_BUFFER_BINDING) as WebGLBuffer | null;
    this.#uniformBuffer = gl.getParameter(gl.UNIFORM_BUFFER_BINDING) as WebGLBuffer | null;
    this.#uniformBlock = gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, UNIFORM_BINDING) as WebGLBuffer | null;
    this.#readFramebuffer = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    this.framebuffer = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;

    this.#activeTexture = gl.getParameter(gl.ACTIVE_TEXTURE) as number;
    for (let unit = 0; unit < UNITS; unit++) {
      const binding = this.#target(unit) === gl.TEXTURE_2D ? gl.TEXTURE_BINDING_2D : gl.TEXTURE_BINDING_2D_ARRAY;
      gl.activeTexture(gl.TEXTURE0 + unit);
      this.#textures[unit] = gl.getParameter(binding) as WebGLTexture | null;
    }

    for (let i = 0; i < this.#switches.length; i++) {
      this.#enabled[i] = gl.isEnabled(this.#switches[i]);
      if (this.#enabled[i]) gl.disable(this.#switches[i]);
    }
    for (let i = 0; i < this.#flags.length; i++) {
      this.#flagged[i] = gl.getParameter(this.#flags[i]) as boolean;
      if (this.#flagged[i]) gl.pixelStorei(this.#flags[i], false);
    }
  }

  restore(): void {
    const gl = this.#gl;
    for (let i = 0; i < this.#flags.length; i++) if (this.#flagged[i]) gl.pixelStorei(this.#flags[i], true);
    for (let i = 0; i < this.#switches.length; i++) {
      if (this.#enabled[i]) gl.enable(this.#switches[i]);
      else gl.disable(this.#switches[i]);
    }

    for (let unit = 0; unit < UNITS; unit++) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(this.#target(unit), this.#textures[unit]);
    }
    gl.activeTexture(this.#activeTexture);

    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.framebuffer);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, this.#readFramebuffer);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, UNIFORM_BINDING, this.#uniformBlock);
    gl.bindBuffer(gl.UNIFORM_BUFFER, this.#uniformBuffer);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#arrayBuffer);
    gl.bindVertexArray(this.#vertexArray);
    gl.useProgram(this.#program);
  }
}
