import type { Content } from './content.ts';

/** An example on its way into a dataset. */
export interface ExampleDraft<Held extends Content = Content> {
  /** Where it stands in its source, for messages: `line 12`, `row 3`, `examples[0]`. */
  where: string;
  /** The source's own id for it, if it has one. */
  key: string | null;
  content: Held;
  tags: Record<string, string>;
}

/** A record that could not be made into an example. One of these fails the whole import. */
export interface BadRecord {
  where: string;
  problem: string;
}

export type DraftBatches = AsyncIterable<(ExampleDraft | BadRecord)[]> | Iterable<(ExampleDraft | BadRecord)[]>;
