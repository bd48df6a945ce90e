/** A list of two or three numbers, or an object such as three's Vector3 or Pixi's Point. */
export type Vector = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z?: number };

/** x, y, z and w. */
export type Quaternion =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

/** `#rrggbb` or `#rrggbbaa` in sRGB; or three or four numbers in the effect's own colour space. */
export type Color = string | ArrayLike<number>;

export type ColorSpace = "linear" | "gamma";
export const COLOR_SPACES: readonly ColorSpace[] = ["linear", "gamma"];

/** An effect points along its +Y. */
export interface Transform {
  readonly position?: Vector;
  readonly rotation?: Quaternion;
  readonly scale?: number | Vector;
}

export type Triple = [number, number, number];

export const ZERO: Vector = [0, 0, 0];
export const UP: Vector = [0, 1, 0];
const UPRIGHT: Quaternion = [0, 0, 0, 1];

export function writeVector(floats: Float32Array, at: number, vector: Vector, missingZ = 0): void {
  if ("x" in vector) {
    floats[at] = vector.x;
    floats[at + 1] = vector.y;
    floats[at + 2] = vector.z ?? missingZ;
  } else {
    floats[at] = vector[0];
    floats[at + 1] = vector[1];
    floats[at + 2] = vector.length > 2 ? vector[2] : missingZ;
  }
}

export function writeTransform(floats: Float32Array, at: number, transform: Transform): void {
  const rotation = transform.rotation ?? UPRIGHT;
  const scale = transform.scale ?? 1;
  writeVector(floats, at, transform.position ?? ZERO);
  writeVector(floats, at + 3, rotation);
  floats[at + 6] = "w" in rotation ? rotation.w : rotation[3];

  if (typeof scale === "number") floats.fill(scale, at + 7, at + 10);
  else writeVector(floats, at + 7, scale, 1);
}

export function readTriple(row: Float64Array, at: number, triple: Triple = [0, 0, 0]): Triple {
  for (let i = 0; i < 3; i++) triple[i] = row[at + i];
  return triple;
}
