// The memory of one WebAssembly module. It may grow in any call, so no view of it is kept.
import { FleckError } from "./error.js";
import type { HostModule, ModuleFactory, Pointer } from "./native/host.js";
import { readBytes } from "./sources.js";

const ERROR_PLACE = 4;
const ERROR_MESSAGE = 260;

/** The address of a `.wasm` file, or its bytes. */
export type WasmSource = URL | string | BufferSource;

export async function instantiate<Module>(factory: ModuleFactory<Module>, source: WasmSource): Promise<Module> {
  const compiled = await WebAssembly.compile(await readBytes(source));

  return new Promise((resolve, reject) => {
    factory({
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(compiled, imports).then(receive, reject);
        return {};
      },
    }).then(resolve, reject);
  });
}

export class Host<Module extends HostModule> {
  constructor(readonly c: Module) {}

  allocate(bytes: number): Pointer {
    const memory = bytes < 2 ** 31 ? this.c._malloc(Math.max(bytes, 1)) : 0;
    if (!memory) throw new FleckError("memory", "out of memory");
    return memory;
  }

  /** The copy is to be freed. */
  copy(bytes: Uint8Array): Pointer {
    const memory = this.allocate(bytes.length);
    this.c.HEAPU8.set(bytes, memory);
    return memory;
  }

  withText<Result>(text: string, use: (text: Pointer) => Result): Result {
    const memory = this.copy(new TextEncoder().encode(text + "\0"));
    try {
      return use(memory);
    } finally {
      this.c._free(memory);
    }
  }

  /** Of the last call that failed. */
  error(): FleckError {
    const c = this.c;
    const error = c._web_error();
    return new FleckError(
      c.HEAPU32[error >> 2],
      c.UTF8ToString(error + ERROR_MESSAGE),
      c.UTF8ToString(error + ERROR_PLACE),
    );
  }

  /** Returns a call's result, unless that says it failed. */
  check(result: number): number {
    if (!result) throw this.error();
    return result;
  }
}
