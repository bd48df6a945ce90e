const STATUSES = ["ok", "memory", "argument", "invalid", "version", "file", "unsupported"] as const;

export type Status = (typeof STATUSES)[number];

/** Its message is the one that the `fleck` command prints: the file, the place and the cause. */
export class FleckError extends Error {
  override readonly name = "FleckError";
  readonly status: Status;
  /** Such as `emitters[1].modules[0]` or `7:12`; empty if there is none. */
  readonly place: string;

  constructor(status: Status | number, message: string, place = "") {
    super(message);
    this.status = typeof status === "number" ? STATUSES[status] : status;
    this.place = place;
  }
}

/** The position of `word` among `words`, which follow the order of a C enum. */
export function choose<Word extends string>(words: readonly Word[], word: Word): number {
  const index = words.indexOf(word);
  if (index < 0) throw new FleckError("argument", `"${word}" is none of ${words.join(", ")}`);
  return index;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
