// Runs a load in the engine again and again, each time with the files that it lacked the time before.
import { FleckError, messageOf } from "./error.js";
import type { Host } from "./host.js";
import type { ImageDecoder, Pixels } from "./images.js";
import type { HostModule, Pointer } from "./native/host.js";
import { fileName, findBytes, toUrl } from "./sources.js";
import type { FileSource } from "./sources.js";

/** A URL, the bytes of a file or a pack, or an effect as an object. `FILE.bank:NAME` is one of a bank's. */
export type EffectSource = FileSource | object;

export interface LoadOptions {
  /** Begins each message. The default is the file's name. */
  readonly name?: string;
  /** Its assets are looked for beside this. The default is its own URL, or else the page's; null looks nowhere. */
  readonly base?: string | URL | null;
  /** Assets by the names that the effect uses, or by their last parts. They come before those at `base`. */
  readonly files?: Readonly<Record<string, FileSource>>;
}

export interface Loaded<Result> {
  readonly result: Result;
  readonly warnings: string[];
}

interface Wanted {
  readonly name: string;
  readonly image?: Uint8Array<ArrayBuffer>;
}

function isFile(source: EffectSource): source is FileSource {
  return (
    typeof source === "string" ||
    source instanceof URL ||
    source instanceof Blob ||
    source instanceof ArrayBuffer ||
    ArrayBuffer.isView(source)
  );
}

// JSON.stringify would write null for these, which reads as a field that is left out.
function toJson(effect: object, name: string): Uint8Array<ArrayBuffer> {
  const text = JSON.stringify(effect, (key, value: unknown) => {
    if (typeof value === "number" && !Number.isFinite(value))
      throw new FleckError("invalid", `${name}: ${key}: the number is not finite: ${String(value)}`, key);
    return value;
  });
  return new TextEncoder().encode(text);
}

function toImageFile(pixels: Pixels | undefined): Uint8Array {
  if (!pixels) return new Uint8Array();
  if (pixels.data.length !== 4 * pixels.width * pixels.height)
    throw new FleckError("argument", "decodeImage must give four bytes a pixel");

  const file = new Uint8Array(8 + pixels.data.length);
  new Uint32Array(file.buffer, 0, 2).set([pixels.width, pixels.height]);
  file.set(pixels.data, 8);
  return file;
}

/** The files of one effect. */
export class Folder {
  /** Of the effect's own file. */
  readonly name: string;
  /** ":NAME" for one of a bank's, or else empty. */
  readonly member: string = "";
  readonly #base: URL | undefined;
  readonly #given: Map<string, FileSource>;
  readonly #decode: ImageDecoder;
  /** Undefined for one that is known to be missing. */
  readonly #files = new Map<string, Uint8Array | undefined>();

  constructor(source: EffectSource, options: LoadOptions, decode: ImageDecoder) {
    const bank = typeof source === "string" ? /^(.*\.bank)(:[^/]*)$/i.exec(source) : null;
    if (bank) [, source, this.member] = bank;

    const url = typeof source === "string" || source instanceof URL ? toUrl(source) : undefined;
    const ownName = url ? fileName(url) : source instanceof File ? source.name : "";
    this.name = options.name ?? (ownName || "effect");
    this.#base = options.base === null ? undefined : toUrl(options.base ?? (url && ownName ? url : "./effect"));
    this.#decode = decode;
    this.#given = new Map(Object.entries(options.files ?? {}));
    this.#given.set(this.name, isFile(source) ? source : toJson(source, this.name));
  }

  /** `attempt` gets the effect's path, and gives undefined if it fails. `discard` frees what came too early. */
  async load<Module extends HostModule, Result>(
    host: Host<Module>,
    attempt: (path: Pointer) => Result | undefined,
    discard?: (result: Result) => void,
    member = this.member,
  ): Promise<Loaded<Result>> {
    let wanted: Wanted[] = [...this.#given.keys()].filter((name) => !this.#files.has(name)).map((name) => ({ name }));
    for (;;) {
      await Promise.all(wanted.map(async (file) => this.#files.set(file.name, await this.#get(file))));

      try {
        this.#give(host);
        const result = host.withText(this.name + member, attempt);
        wanted = this.#wanted(host.c);
        if (wanted.length > 0 && result !== undefined) discard?.(result);
        if (wanted.length > 0) continue;

        if (result === undefined) throw host.error();
        return { result, warnings: host.c.UTF8ToString(host.c._web_warnings()).split("\n").slice(0, -1) };
      } finally {
        host.c._web_forget_files();
      }
    }
  }

  #give<Module extends HostModule>(host: Host<Module>): void {
    for (const [name, bytes] of this.#files)
      if (bytes && !host.withText(name, (text) => host.c._web_give_file(text, host.copy(bytes), bytes.length)))
        throw new FleckError("memory", `${name}: out of memory`);
  }

  #wanted(c: HostModule): Wanted[] {
    const wanted = new Map<string, Wanted>();
    for (let i = 0, row; (row = c._web_wanted_file(i) >> 3); i++) {
      const [text, bytes, size] = c.HEAPF64.subarray(row, row + 3);
      const name = c.UTF8ToString(text);
      if (!this.#files.has(name))
        wanted.set(name, { name, image: bytes ? c.HEAPU8.slice(bytes, bytes + size) : undefined });
    }
    return [...wanted.values()];
  }

  async #get({ name, image }: Wanted): Promise<Uint8Array | undefined> {
    if (image) {
      try {
        return toImageFile(await this.#decode(image));
      } catch (error) {
        throw new FleckError(
          error instanceof FleckError ? error.status : "invalid",
          `${this.name}: ${messageOf(error)}`,
        );
      }
    }

    const source =
      this.#given.get(name) ?? this.#given.get(name.slice(name.lastIndexOf("/") + 1)) ?? this.#beside(name);
    return source === undefined ? undefined : findBytes(source);
  }

  // A name in an effect is a path, so it has no query and cannot lead to another server.
  #beside(name: string): URL | undefined {
    const folder = this.name.slice(0, this.name.lastIndexOf("/") + 1);
    const parts = (name.startsWith(folder) ? name.slice(folder.length) : name).split(/\/+/);
    const path = parts.map(encodeURIComponent).join("/");
    return this.#base && URL.canParse(path, this.#base) ? new URL(path, this.#base) : undefined;
  }
}
