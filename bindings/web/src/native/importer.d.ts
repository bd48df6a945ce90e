import type { HostModule, ModuleFactory, Pointer, Row } from "./host.js";

export interface ImporterModule extends HostModule {
  _web_import(path: Pointer): Row;
}

declare const createImporter: ModuleFactory<ImporterModule>;
export default createImporter;
