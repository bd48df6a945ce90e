// What the stage can show: an effect of the gallery, or one of the visitor's.
import type { Effect, Fleck, LoadOptions } from "@fleck/web";

import views from "../../../docs/images/views.txt?raw";

export interface Work {
  /** Of its file. */
  readonly name: string;
  /** Of the element that shows it. */
  readonly attributes: Readonly<Record<string, string>>;
  readonly options: LoadOptions;
  read(): Promise<Blob>;
}

export interface GalleryWork extends Work {
  readonly stem: string;
  readonly url: string;
  readonly stillTime: string;
}

const GLOW = { bloom: "0.4", "tone-map": "" };

function readView(line: string): GalleryWork {
  const [stem, , stillTime] = line.split(" ");
  const flags = Object.fromEntries(
    [...line.matchAll(/--(eye|target|ortho) (\S+)/g)].map(([, flag, value]) => [flag, value]),
  );
  const url = `effects/${stem}.fleck.json`;
  return {
    stem,
    url,
    stillTime,
    name: `${stem}.fleck.json`,
    attributes: "ortho" in flags ? flags : { ...flags, fov: "40", ...GLOW },
    options: { base: url },
    read: async () => (await fetch(url)).blob(),
  };
}

/** WebGL 2 has no compute shaders, so those for the GPU are left out. */
export const GALLERY = views
  .split("\n")
  .filter((line) => /^(?!gpu_)\w/.test(line))
  .map(readView);

async function isEffect(file: File): Promise<boolean> {
  return (
    /\.(pack|bank)$/i.test(file.name) ||
    (/\.json$/i.test(file.name) && /"(emitters|effects|lifetime)"/.test(await file.text()))
  );
}

/** The effect among the files, with the rest as its assets. Of several it is one that the others do not name. */
export async function findWork(files: File[]): Promise<Work> {
  const effects = [];
  for (const file of files) if (await isEffect(file)) effects.push({ file, text: await file.text() });
  const all = effects.map(({ text }) => text).join();
  const file = effects.find((each) => !all.includes(each.file.name))?.file ?? effects.at(0)?.file ?? files[0];

  const assets = Object.fromEntries(files.map((each) => [each.name, each]));
  return { name: file.name, attributes: {}, options: { base: null, files: assets }, read: () => Promise.resolve(file) };
}

export async function compile(fleck: Fleck, work: Work, file: Blob): Promise<Effect> {
  const options = { ...work.options, name: work.name };
  if (/\.bank$/i.test(work.name)) {
    const bank = await fleck.loadBank(file, options);
    return bank.load(bank.names[0]);
  }

  const text = await file.text();
  if (text.includes('"lifetime"') && !/"(emitters|effects)"/.test(text) && /\.json$/i.test(work.name))
    return (await import("@fleck/web/importer")).importEmitter(fleck, file, options);
  return fleck.load(file, options);
}
