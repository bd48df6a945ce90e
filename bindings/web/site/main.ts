import "@fleck/web/element";
import type { FleckEffectElement } from "@fleck/web/element";

import { parameterRows } from "./parameters.js";
import { compile, findWork, GALLERY } from "./works.js";
import type { GalleryWork, Work } from "./works.js";

const NIGHT = "#0b0d12";
const DAY = "#86b3e0";
const VIEW_ATTRIBUTES = ["eye", "target", "fov", "ortho", "bloom", "tone-map"];
const TYPING_PAUSE_MS = 250;

function part<Kind extends HTMLElement>(id: string, kind: abstract new () => Kind): Kind {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

const shown = part("shown", HTMLElement) as FleckEffectElement;
const text = part("text", HTMLTextAreaElement);
const problems = part("problems", HTMLPreElement);
const daylight = part("daylight", HTMLInputElement);
const pause = part("pause", HTMLButtonElement);
const save = part("save", HTMLAnchorElement);
const open = part("open", HTMLInputElement);

/** What has been typed stays while other effects are looked at. */
const edits = new WeakMap<Work, string>();
let work: Work = GALLERY[0];
let typing = 0;

function setView(element: HTMLElement, attributes: Work["attributes"]): void {
  for (const name of VIEW_ATTRIBUTES) {
    if (name in attributes) element.setAttribute(name, attributes[name]);
    else element.removeAttribute(name);
  }
}

function setSky(): void {
  for (const element of document.querySelectorAll("fleck-effect"))
    element.setAttribute("background", daylight.checked ? DAY : NIGHT);
}

function play(file: Blob): void {
  const playing = work;
  URL.revokeObjectURL(save.href);
  save.href = URL.createObjectURL(file);
  save.download = work.name;
  shown.resetParameters();
  shown.load((fleck) => compile(fleck, playing, file));
}

async function show(chosen: Work): Promise<void> {
  work = chosen;
  clearTimeout(typing);
  const file = await chosen.read();
  const isText = /\.json$/i.test(chosen.name);
  const content = edits.get(chosen) ?? (isText ? await file.text() : "");
  if (work !== chosen) return;

  text.value = content;
  text.disabled = !isText;
  part("title", HTMLElement).textContent = chosen.name;
  part("comment", HTMLElement).textContent = /^ {0,2}"comment": "(.*)"/m.exec(content)?.[1] ?? "";
  setView(shown, chosen.attributes);
  play(edits.has(chosen) ? new Blob([content]) : file);
}

function showFromAddress(): void {
  const chosen = GALLERY.find(({ stem }) => `#${stem}` === location.hash) ?? GALLERY[0];
  for (const link of document.querySelectorAll<HTMLAnchorElement>("#cards a"))
    link.ariaCurrent = String(link.hash === `#${chosen.stem}`);
  void show(chosen);
}

function card({ stem, url, attributes, stillTime }: GalleryWork): HTMLElement {
  const effect = document.createElement("fleck-effect");
  setView(effect, attributes);
  effect.toggleAttribute("loop", true);
  if (effect.paused) effect.setAttribute("time", stillTime);
  effect.ariaHidden = "true";
  effect.src = url;

  const link = Object.assign(document.createElement("a"), { href: `#${stem}` });
  link.append(effect, Object.assign(document.createElement("span"), { textContent: stem.replaceAll("_", " ") }));
  link.addEventListener("click", () => {
    if (link.hash === location.hash) showFromAddress();
    scrollTo(0, 0);
    shown.focus({ preventScroll: true });
  });

  const item = document.createElement("li");
  item.append(link);
  return item;
}

function showPauseButton(): void {
  pause.textContent = shown.paused ? "Play" : "Pause";
}

async function openFiles(files: FileList | null | undefined): Promise<void> {
  if (!files?.length) return;
  scrollTo(0, 0);
  await show(await findWork([...files]));
}

shown.addEventListener("load", () => {
  const { effect } = shown;
  if (!effect) return;

  text.ariaInvalid = "false";
  problems.textContent = effect.warnings.join("\n");
  part("title", HTMLElement).textContent = effect.name || work.name;
  part("parameters", HTMLElement).replaceChildren(
    ...parameterRows(effect, (name, value) => {
      shown.set(name, value);
    }),
  );
});

shown.addEventListener("error", ({ message }) => {
  text.ariaInvalid = "true";
  problems.textContent = message;
  if (message.includes("WebGL 2")) part("notice", HTMLElement).textContent = `${message}.`;
});

text.addEventListener("input", () => {
  edits.set(work, text.value);
  clearTimeout(typing);
  typing = window.setTimeout(() => {
    play(new Blob([text.value]));
  }, TYPING_PAUSE_MS);
});

// It stops all that moves on the page.
pause.addEventListener("click", () => {
  const resume = shown.paused;
  for (const element of document.querySelectorAll("fleck-effect")) {
    if (resume) element.play();
    else element.pause();
  }
  showPauseButton();
});

part("restart", HTMLElement).addEventListener("click", () => {
  shown.seek(0);
});
daylight.addEventListener("change", setSky);
open.addEventListener("change", () => void openFiles(open.files).then(() => (open.value = "")));
addEventListener("hashchange", showFromAddress);

addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => {
  document.body.classList.remove("dropping");
});
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  void openFiles(event.dataTransfer?.files);
});

part("cards", HTMLElement).append(...GALLERY.map(card));
setSky();
showPauseButton();
showFromAddress();
