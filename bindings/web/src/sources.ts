// Gets bytes from wherever a page, a worker or Node has them.
import { FleckError, messageOf } from "./error.js";

/** A URL (in Node also a path), or the file itself. */
export type FileSource = string | URL | Blob | BufferSource;

type Bytes = Uint8Array<ArrayBuffer>;

const node = "process" in globalThis && !("location" in globalThis) ? process : undefined;

export function toUrl(address: string | URL): URL {
  if (address instanceof URL) return address;
  if (!node) return new URL(address, "document" in globalThis ? document.baseURI : location.href);
  return /^\w\w+:\/\/|^(data|blob):/.test(address)
    ? new URL(address)
    : node.getBuiltinModule("node:url").pathToFileURL(address);
}

/** The last part of its path. */
export function fileName(url: URL): string {
  const name = url.pathname.startsWith("/") ? url.pathname.slice(url.pathname.lastIndexOf("/") + 1) : "";
  try {
    return decodeURIComponent(name);
  } catch {
    return name; // a lone % stands for itself
  }
}

async function download(url: URL): Promise<Bytes | undefined> {
  if (node && url.protocol === "file:") {
    const files = node.getBuiltinModule("node:fs");
    return files.statSync(url, { throwIfNoEntry: false })?.isFile() ? files.promises.readFile(url) : undefined;
  }

  // The servers of single-page apps answer for a missing file with their page.
  const response = await fetch(url);
  if (response.status === 404 || (response.ok && response.headers.get("content-type")?.startsWith("text/html")))
    return undefined;
  if (!response.ok) throw new Error(`the server answers ${String(response.status)}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Undefined if there is no such file. */
export async function findBytes(source: FileSource): Promise<Bytes | undefined> {
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);

  const url = toUrl(source);
  try {
    return await download(url);
  } catch (error) {
    throw new FleckError("file", `${fileName(url)}: cannot read it: ${messageOf(error)}`);
  }
}

export async function readBytes(source: FileSource): Promise<Bytes> {
  const bytes = await findBytes(source);
  if (!bytes) throw new FleckError("file", `${(source as string | URL).toString()}: there is no such file`);
  return bytes;
}
