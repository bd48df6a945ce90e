import { FleckError } from "./error.js";

/** sRGB with straight alpha, four bytes a pixel, rows from the top. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint8ClampedArray;
}

/** Gives undefined for bytes that are no image it knows. */
export type ImageDecoder = (file: Uint8Array<ArrayBuffer>) => Pixels | undefined | Promise<Pixels | undefined>;

export const NO_WEBGL2 = "Fleck needs WebGL 2, which this browser lacks or has turned off";

// Through WebGL, since a 2D canvas would round the colours of faint pixels away.
function readPixels(bitmap: ImageBitmap): Pixels {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  if (!gl) throw new FleckError("unsupported", NO_WEBGL2);

  const { width, height } = bitmap;
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);

  const data = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  const failed = gl.getError() !== gl.NO_ERROR;
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  if (failed) throw new FleckError("unsupported", `WebGL cannot hold an image of ${String(width)}x${String(height)}`);
  return { width, height, data };
}

export async function decodeInBrowser(file: Uint8Array<ArrayBuffer>): Promise<Pixels | undefined> {
  if (!("createImageBitmap" in globalThis))
    throw new FleckError(
      "unsupported",
      "there is no browser to decode its images; load a pack, or give createFleck a decodeImage",
    );

  const options: ImageBitmapOptions = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
  const bitmap = await createImageBitmap(new Blob([file]), options).catch(() => undefined);
  try {
    return bitmap && readPixels(bitmap);
  } finally {
    bitmap?.close();
  }
}
