// Fleck in a three.js scene.
import {
  AdditiveBlending,
  BufferGeometry,
  Float32BufferAttribute,
  LessEqualDepth,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  NeverDepth,
  NormalBlending,
  Quaternion,
  Vector3,
  Vector4,
} from "three";
import type { Camera as ThreeCamera, Object3D, Scene, WebGLRenderer } from "three";

import type {
  Camera,
  Effect,
  Fleck,
  Instance,
  PlayOptions,
  Renderer,
  Sun,
  View,
  ViewOptions,
  World,
  WorldOptions,
} from "./index.js";
import { SceneShading } from "./three_shading.js";

export interface FollowOptions extends PlayOptions {
  /** The instance goes where this goes, with its turn and its scale. */
  readonly follow?: Object3D;
}

interface Follower {
  readonly instance: Instance;
  readonly target: Object3D;
}

interface Drawer {
  readonly renderer: Renderer;
  readonly shading: SceneShading;
}

const matrix = new Matrix4();
const viewport = new Vector4();
const placement = { position: new Vector3(), rotation: new Quaternion(), scale: new Vector3() };

// three.js calls onAfterRender only for what it draws, so this is a triangle with no area.
function createStandIn(): BufferGeometry {
  return new BufferGeometry().setAttribute("position", new Float32BufferAttribute(9, 3));
}

// three.js skips a call that it believes would change nothing. After these, what it believes is so again.
function resync({ state }: WebGLRenderer): void {
  state.setBlending(AdditiveBlending);
  state.setBlending(NormalBlending);
  state.buffers.depth.setFunc(NeverDepth);
  state.buffers.depth.setFunc(LessEqualDepth);
  state.buffers.depth.setMask(false);
  state.buffers.depth.setMask(true);
}

/**
 * A world of effects, which are sorted together and drawn among the scene's transparent objects. It needs
 * WebGLRenderer. Positions are in this object's space.
 */
export class FleckObject extends Mesh<BufferGeometry, MeshBasicMaterial> {
  readonly world: World;
  /** What `lit` materials get. */
  sun: Sun | undefined;
  readonly #fleck: Fleck;
  readonly #view: View;
  readonly #camera: Camera;
  readonly #followers: Follower[] = [];
  readonly #drawers = new Map<WebGLRenderer, Drawer>();
  readonly #options = {
    viewport: [0, 0, 1, 1],
    depthTest: true,
    sun: undefined as Sun | undefined,
    uniforms: undefined as Float32Array | undefined,
  };

  /** The material's `depthTest`, `fog` and `toneMapped` apply to the particles. */
  constructor(fleck: Fleck, options: WorldOptions & Pick<ViewOptions, "transparency"> = {}) {
    super(createStandIn(), new MeshBasicMaterial({ transparent: true, depthWrite: false }));
    this.frustumCulled = false;
    this.renderOrder = 1;
    this.world = fleck.createWorld(options);
    this.#fleck = fleck;
    this.#view = fleck.createView({ transparency: options.transparency, opaqueFirst: true });
    this.#camera = fleck.createCamera(1920, 1080);
  }

  play(effect: Effect, options: FollowOptions = {}): Instance {
    const target = options.follow;
    const instance = this.world.play(effect, target ? { ...options, ...this.#locate(target) } : options);
    if (target) this.#followers.push({ instance, target });
    return instance;
  }

  #locate(target: Object3D): typeof placement {
    this.updateWorldMatrix(true, false);
    target.updateWorldMatrix(true, false);
    matrix.copy(this.matrixWorld).invert().multiply(target.matrixWorld);
    matrix.decompose(placement.position, placement.rotation, placement.scale);
    return placement;
  }

  /** Moves the followers, and steps the world. With a `viewer`, what that camera does not see sleeps. */
  update(seconds: number, viewer?: ThreeCamera): void {
    const followers = this.#followers;
    for (let i = followers.length - 1; i >= 0; i--) {
      if (followers[i].instance.alive) followers[i].instance.move(this.#locate(followers[i].target));
      else followers.splice(i, 1);
    }

    if (viewer) {
      viewer.updateWorldMatrix(true, false);
      this.updateWorldMatrix(true, false);
      this.world.setViewer(0, this.#aim(viewer));
    }
    this.world.step(seconds);
  }

  #aim(from: ThreeCamera): Camera {
    const camera = this.#camera;
    camera.view.set(matrix.multiplyMatrices(from.matrixWorldInverse, this.matrixWorld).elements);
    camera.projection.set(from.projectionMatrix.elements);
    camera.reversedDepth = camera.depthZeroToOne = from.reversedDepth;
    return camera;
  }

  /** The renderer that draws for one of three's: for `prepare`, `setShader` and `addTexture`. */
  rendererFor(three: WebGLRenderer): Renderer {
    return this.#drawerFor(three).renderer;
  }

  #drawerFor(three: WebGLRenderer): Drawer {
    let drawer = this.#drawers.get(three);
    if (!drawer) {
      const renderer = this.#fleck.createRenderer(three.getContext() as WebGL2RenderingContext);
      drawer = { renderer, shading: new SceneShading(renderer) };
      this.#drawers.set(three, drawer);
    }
    return drawer;
  }

  /** Compiles an effect's shaders and uploads its textures, so that its first play has no hitch. */
  prepare(effect: Effect, three: WebGLRenderer, scene: Scene): void {
    const { renderer, shading } = this.#drawerFor(three);
    shading.follow(three, scene, this.material);
    renderer.prepare(effect, this.#view);
  }

  override onAfterRender(three: WebGLRenderer, scene: Scene, from: ThreeCamera): void {
    // A pass with a material of its own, for normals or depth, has no use for particles.
    if (scene.overrideMaterial) return;

    const options = this.#options;
    three.getCurrentViewport(viewport);
    this.#camera.width = viewport.z;
    this.#camera.height = viewport.w;
    if (this.#view.draw(this.world, this.#aim(from)).recordCount === 0) return;

    const { renderer, shading } = this.#drawerFor(three);
    viewport.toArray(options.viewport);
    options.depthTest = this.material.depthTest;
    options.sun = this.sun;
    options.uniforms = shading.follow(three, scene, this.material);
    renderer.draw(this.#view, options);
    resync(three);
  }

  override raycast(): void {
    // Rays pass through particles.
  }

  /** Takes it out of the scene, and frees its world and its GPU memory. The effects stay. */
  override dispose(): void {
    this.removeFromParent();
    for (const { renderer } of this.#drawers.values()) renderer.dispose();
    this.#view.dispose();
    this.world.dispose();
    this.geometry.dispose();
    this.material.dispose();
  }
}
