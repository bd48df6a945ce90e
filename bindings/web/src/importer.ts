// Opens the files of PixiJS's particle-emitter. It has a WebAssembly module of its own, which is fetched on first use.
import { Host, instantiate } from "./host.js";
import type { WasmSource } from "./host.js";
import type { Effect, Fleck } from "./index.js";
import { Folder } from "./loading.js";
import type { EffectSource, LoadOptions } from "./loading.js";
import createImporter from "./native/importer.js";
import type { ImporterModule } from "./native/importer.js";
import type { Pointer } from "./native/host.js";

export interface ImportOptions extends LoadOptions {
  /** The default is the `importer.wasm` that comes with the package. */
  readonly wasm?: WasmSource;
}

let importer: Host<ImporterModule> | undefined;

function convert(c: ImporterModule, path: Pointer): Uint8Array<ArrayBuffer> | undefined {
  const row = c._web_import(path) >> 3;
  if (!row) return undefined;

  const [address, size] = c.HEAPF64.subarray(row);
  const pack = c.HEAPU8.slice(address, address + size);
  c._free(address);
  return pack;
}

/**
 * It takes a configuration of any version. Textures are looked for beside it, and in `files`, which may also hold
 * sprite sheets with their images. What did not carry over is in the effect's `warnings`.
 */
export async function importEmitter(fleck: Fleck, source: EffectSource, options: ImportOptions = {}): Promise<Effect> {
  importer ??= new Host(
    await instantiate(createImporter, options.wasm ?? new URL("./native/importer.wasm", import.meta.url)),
  );
  const { c } = importer;
  const folder = new Folder(source, options, fleck.decodeImage);
  const { result: pack, warnings } = await folder.load(importer, (path) => convert(c, path));

  const effect = await fleck.load(pack, { name: folder.name });
  effect.warnings.unshift(...warnings);
  return effect;
}
