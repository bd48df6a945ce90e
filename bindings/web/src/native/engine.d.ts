// A struct that C takes by value is passed by its address.
import type { HostModule, ModuleFactory, Pointer, Row } from "./host.js";

/** Emscripten's tables of WebGL objects, by the names that C knows them by. */
export interface WebGLTables {
  readonly framebuffers: (WebGLFramebuffer | null)[];
  readonly textures: (WebGLTexture | null)[];
  getNewId(table: unknown[]): number;
  registerContext(
    context: WebGL2RenderingContext,
    attributes: { majorVersion: number; enableExtensionsByDefault: boolean },
  ): number;
  makeContextCurrent(handle: number): void;
  deleteContext(handle: number): void;
}

export interface EngineModule extends HostModule {
  readonly GL: WebGLTables;

  _fleck_version(): Pointer;
  _fleck_color_parse(text: Pointer, space: number, color: Pointer): number;
  _fleck_asset_cache_create(allocator: Pointer, error: Pointer): Pointer;
  _fleck_asset_cache_trim(cache: Pointer): number;
  _fleck_asset_cache_destroy(cache: Pointer): void;
  _web_load(path: Pointer, cache: Pointer): Pointer;
  _fleck_effect_release(effect: Pointer): void;
  _web_effect_about(effect: Pointer): Row;
  _web_effect_parameter(effect: Pointer, index: number): Row;
  _web_effect_emitter(effect: Pointer, index: number): Row;
  _web_open_bank(path: Pointer): Pointer;
  _fleck_bank_effect_name(bank: Pointer, index: number): Pointer;
  _fleck_bank_release(bank: Pointer): void;

  _web_create_world(
    seed: number,
    fixedStep: number,
    memoryCap: number,
    eventCapacity: number,
    yDown: boolean,
    zUp: boolean,
    leftHanded: boolean,
  ): Pointer;
  _fleck_world_destroy(world: Pointer): void;
  _fleck_world_step(world: Pointer, seconds: number): number;
  _web_world_stats(world: Pointer): Row;
  _web_world_event(world: Pointer, index: number): Row;
  _fleck_world_mute_events(world: Pointer, muted: boolean): void;
  _web_world_hash(world: Pointer, essential: boolean): Pointer;
  _fleck_world_save(world: Pointer, kind: number, bytes: Pointer, capacity: number): number;
  _web_restore(
    world: Pointer,
    bytes: Pointer,
    size: number,
    effects: Pointer,
    effectCount: number,
    tolerant: boolean,
  ): number;
  _fleck_world_replace_effect(world: Pointer, old: Pointer, replacement: Pointer, error: Pointer): number;
  _fleck_world_shift_origin(world: Pointer, origin: Pointer): number;
  _fleck_world_set_force(world: Pointer, slot: number, force: Pointer): number;
  _web_set_force(
    world: Pointer,
    slot: number,
    kind: number,
    vectors: Pointer,
    strength: number,
    radius: number,
  ): number;
  _fleck_world_set_collider(world: Pointer, slot: number, collider: Pointer): number;
  _web_set_collider(
    world: Pointer,
    slot: number,
    kind: number,
    placement: Pointer,
    normal: Pointer,
    radius: number,
    surface: number,
  ): number;
  _web_set_height_field(
    world: Pointer,
    slot: number,
    heights: Pointer,
    columns: number,
    rows: number,
    vectors: Pointer,
    oneSided: boolean,
    surface: number,
  ): number;
  _fleck_world_set_viewer(world: Pointer, slot: number, camera: Pointer): number;
  _fleck_world_set_quality(world: Pointer, quality: number): number;
  _fleck_world_set_budget(world: Pointer, particles: number): void;
  _fleck_world_fit_time(world: Pointer, spent: number, budget: number): number;
  _fleck_world_prepare_effect(world: Pointer, effect: Pointer): number;

  _web_play(
    world: Pointer,
    effect: Pointer,
    transform: Pointer,
    seeded: boolean,
    seed: number,
    age: number,
    period: number,
    keep: boolean,
    user: number,
    essential: boolean,
    priority: number,
  ): Row;
  _web_next_instance(world: Pointer, instance: Pointer): Row;
  _web_instance_stats(world: Pointer, instance: Pointer): Row;
  _web_instance_bounds(world: Pointer, instance: Pointer, emitter: number): Row;
  _web_particle(world: Pointer, instance: Pointer, emitter: number, slot: number): Row;
  _fleck_instance_alive(world: Pointer, instance: Pointer): number;
  _fleck_instance_move(world: Pointer, instance: Pointer, transform: Pointer): void;
  _fleck_instance_teleport(world: Pointer, instance: Pointer, transform: Pointer): void;
  _fleck_instance_stop(world: Pointer, instance: Pointer): void;
  _fleck_instance_kill(world: Pointer, instance: Pointer): void;
  _fleck_instance_pause(world: Pointer, instance: Pointer, paused: boolean): void;
  _fleck_instance_restart(world: Pointer, instance: Pointer): void;
  _fleck_instance_retrigger(world: Pointer, instance: Pointer): void;
  _fleck_instance_seek(world: Pointer, instance: Pointer, seconds: number): void;
  _fleck_instance_set_time_scale(world: Pointer, instance: Pointer, scale: number): void;
  _fleck_instance_set_tint(world: Pointer, instance: Pointer, tint: Pointer): void;
  _fleck_instance_set_layer(world: Pointer, instance: Pointer, layer: number): void;
  _fleck_instance_set_number(world: Pointer, instance: Pointer, name: Pointer, value: number): number;
  _fleck_instance_set_vector(world: Pointer, instance: Pointer, name: Pointer, value: Pointer): number;
  _fleck_instance_set_color(world: Pointer, instance: Pointer, name: Pointer, value: Pointer): number;
  _web_set_texture(world: Pointer, instance: Pointer, emitter: number, name: number): void;
  _web_emit_many(
    world: Pointer,
    instance: Pointer,
    emitter: number,
    count: number,
    positions: Pointer,
    velocities: Pointer,
    lifetimes: Pointer,
    widths: Pointer,
    colors: Pointer,
  ): number;
  _web_set_mesh(
    world: Pointer,
    instance: Pointer,
    positions: Pointer,
    normals: Pointer,
    vertexCount: number,
    indices: Pointer,
    indexCount: number,
    teleport: boolean,
  ): number;

  _web_camera(
    width: number,
    height: number,
    minLayer: number,
    maxLayer: number,
    sort: number,
    leftHanded: boolean,
    depthZeroToOne: boolean,
    reversedDepth: boolean,
  ): Pointer;
  _web_camera_matrices(): Pointer;
  _fleck_camera_look_at(camera: Pointer, eye: Pointer, target: Pointer, up: Pointer): void;
  _fleck_camera_perspective(camera: Pointer, fovDegrees: number, nearDepth: number, farDepth: number): void;
  _fleck_camera_orthographic(camera: Pointer, height: number, nearDepth: number, farDepth: number): void;
  _fleck_camera_screen(camera: Pointer): void;
  _web_camera_from_orbit(from: Pointer): void;
  _web_fit_orbit(effect: Pointer, width: number, height: number): Pointer;
  _orbit_look_from(camera: Pointer, eye: Pointer): void;
  _orbit_turn(camera: Pointer, x: number, y: number): void;
  _orbit_zoom(camera: Pointer, wheelClicks: number): void;

  _web_create_view(space: number, transparency: number, opaqueFirst: boolean): Pointer;
  _fleck_view_destroy(view: Pointer): void;
  _fleck_view_draw(view: Pointer, world: Pointer, camera: Pointer): Pointer;
  _web_list_stats(list: Pointer): Row;
  _web_create_renderer(): Pointer;
  _web_rebuild_renderer(renderer: Pointer): number;
  _fleck_gl_abandon(renderer: Pointer): void;
  _fleck_gl_destroy(renderer: Pointer): void;
  _web_describe_frame(renderer: Pointer): Row;
  _web_set_frame(
    framebuffer: number,
    x: number,
    y: number,
    width: number,
    height: number,
    colorFormat: number,
    depthFormat: number,
    scissorTest: boolean,
  ): void;
  _web_draw(
    renderer: Pointer,
    list: Pointer,
    canvas: Pointer,
    sun: Pointer,
    projection: Pointer,
    uniforms: Pointer,
    uniformBytes: number,
    depthTest: boolean,
  ): number;
  _web_set_shader(renderer: Pointer, name: Pointer, source: Pointer): number;
  _web_prepare(renderer: Pointer, effect: Pointer, space: number, transparency: number): number;
  _fleck_gl_canvas_create(renderer: Pointer, error: Pointer): Pointer;
  _fleck_gl_canvas_destroy(canvas: Pointer): void;
  _web_begin_canvas(
    canvas: Pointer,
    width: number,
    height: number,
    space: number,
    background: Pointer,
    supersample: number,
    bloom: number,
    exposure: number,
    toneMap: boolean,
  ): number;
  _fleck_gl_canvas_end(canvas: Pointer): number;
  _fleck_gl_canvas_show(canvas: Pointer): void;
}

declare const createEngine: ModuleFactory<EngineModule>;
export default createEngine;
