// three.js maps tones, encodes and fogs in each material's shader. This hook does the same to particles.
import * as THREE from "three";

import type { Renderer } from "./index.js";

const TONE_MAPPINGS = new Map<THREE.ToneMapping, string>([
  [THREE.LinearToneMapping, "LinearToneMapping"],
  [THREE.ReinhardToneMapping, "ReinhardToneMapping"],
  [THREE.CineonToneMapping, "CineonToneMapping"],
  [THREE.ACESFilmicToneMapping, "ACESFilmicToneMapping"],
  [THREE.AgXToneMapping, "AgXToneMapping"],
  [THREE.NeutralToneMapping, "NeutralToneMapping"],
  [THREE.CustomToneMapping, "CustomToneMapping"],
]);

const enum Uniform {
  FogColor = 0,
  Exposure = 3,
  FogNear,
  FogFar,
  FogDensity,
  Encodes,
  MapsTones,
  Count,
}

function hookSource(toneMapping: string | undefined): string {
  const toneFunctions = THREE.ShaderChunk.tonemapping_pars_fragment.replace("uniform float toneMappingExposure;", "");
  return `
FLECK_UNIFORMS { vec3 fogColor; float toneMappingExposure, fogNear, fogFar, fogDensity, encodes, mapsTones; };
${toneMapping ? toneFunctions : ""}
${THREE.ShaderChunk.colorspace_pars_fragment}

vec4 fleck_hook(fleck_fragment fragment)
{
    // Light that an image adds without covering has no alpha to be divided by.
    float alpha = fragment.color.a > 0.0 ? fragment.color.a : 1.0;
    vec3 color = max(fragment.color.rgb / alpha, 0.0);
    if (mapsTones > 0.0)
        color = ${toneMapping ?? ""}(color);
    if (encodes > 0.0)
        color = sRGBTransferOETF(vec4(color, 1.0)).rgb;

    float thickness = fogDensity * fragment.depth;
    float fog = fogFar > fogNear ? smoothstep(fogNear, fogFar, fragment.depth) : 1.0 - exp(-thickness * thickness);
    color = mix(color, fragment.additive || fragment.color.a == 0.0 ? vec3(0.0) : fogColor, fog);
    return vec4(color * alpha, fragment.color.a);
}`;
}

const fogColor = new THREE.Color();

export class SceneShading {
  readonly #renderer: Renderer;
  readonly #uniforms = new Float32Array(Uniform.Count);
  /** What the hook was last compiled with; null before that. */
  #toneMapping: string | undefined | null = null;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  /** Matches what three.js is doing now, and returns the hook's uniforms. */
  follow(three: THREE.WebGLRenderer, scene: THREE.Scene, material: THREE.MeshBasicMaterial): Float32Array {
    // Into a render target, three.js writes plain linear light.
    const target = three.getRenderTarget();
    const isOutput = !target || ("isXRRenderTarget" in target && target.isXRRenderTarget === true);
    const space = isOutput ? (target?.texture.colorSpace ?? three.outputColorSpace) : THREE.LinearSRGBColorSpace;
    const toneMapping = isOutput && material.toneMapped ? TONE_MAPPINGS.get(three.toneMapping) : undefined;

    // One hook serves a frame that draws both to a target and to the screen, so that it is not compiled over and over.
    const compiled = toneMapping ?? this.#toneMapping ?? undefined;
    if (compiled !== this.#toneMapping && this.#renderer.setShader(null, hookSource(compiled)))
      this.#toneMapping = compiled;

    const uniforms = this.#uniforms.fill(0);
    uniforms[Uniform.Exposure] = three.toneMappingExposure;
    uniforms[Uniform.Encodes] = Number(space === THREE.SRGBColorSpace);
    uniforms[Uniform.MapsTones] = Number(toneMapping !== undefined);
    if (material.fog && scene.fog) this.#writeFog(scene.fog, space);
    return uniforms;
  }

  #writeFog(fog: THREE.Fog | THREE.FogExp2, space: string): void {
    const uniforms = this.#uniforms;
    fog.color.getRGB(fogColor, space);
    fogColor.toArray(uniforms, Uniform.FogColor);
    if ("density" in fog) {
      uniforms[Uniform.FogDensity] = fog.density;
    } else {
      uniforms[Uniform.FogNear] = fog.near;
      uniforms[Uniform.FogFar] = fog.far;
    }
  }
}
