// What both WebAssembly modules export. native/web.h describes the calls, and the build exports those
// that are named here. A C `bool` comes back as 0 or 1.

/** An address in the module's memory; 0 is NULL. */
export type Pointer = number;
/** The address of a row of doubles, which lasts until the next call. */
export type Row = Pointer;

export interface HostModule {
  readonly HEAPU8: Uint8Array<ArrayBuffer>;
  readonly HEAPU32: Uint32Array;
  readonly HEAPF32: Float32Array;
  readonly HEAPF64: Float64Array;
  UTF8ToString(text: Pointer): string;

  _malloc(bytes: number): Pointer;
  _free(memory: Pointer): void;
  _web_error(): Pointer;
  _web_warnings(): Pointer;
  _web_give_file(name: Pointer, bytes: Pointer, size: number): number;
  _web_wanted_file(index: number): Row;
  _web_forget_files(): void;
}

export type ModuleFactory<Module> = (options: {
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): object;
}) => Promise<Module>;
