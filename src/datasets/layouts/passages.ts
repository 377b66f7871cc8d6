import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Passage } from '../../../evaluators/example.ts';
import type { Fields } from '../../files/containers/record.ts';
import { unguardCell } from '../../files/writers/formula-guard.ts';
import type { Column } from '../../files/writers/writer.ts';
import { columnsNamed } from '../shapes/columns.ts';
import { KEY_NAMES, QUESTION_NAMES } from '../shapes/usual-names.ts';
import { keyIn, type Layout, nestedIn, textIn } from './layout.ts';

const TEXT_NAMES = ['text', 'passage', 'contents', 'content', 'paragraph', 'document', 'body'];

export const passageColumns: Column[] = [
  { name: 'key', type: 'text' },
  { name: 'title', type: 'text', nullable: true },
  { name: 'passage', type: 'text' },
  { name: 'tags', type: 'json' },
];

/** Errata's own export, read as it stands. */
export const exportedPassages: Layout = {
  name: 'errata',
  kind: 'PASSAGES',
  columns: [passageColumns.map(({ name }) => name)],
  reader: (sample) => (fields) => {
    const exact = (name: string): string | null => {
      const value = fields[name];
      return typeof value !== 'string' ? null : sample.delimiter ? unguardCell(value) : value;
    };
    const tags = nestedIn(fields, 'tags', z.record(z.string(), z.string()).nullable()) ?? {};
    return { key: exact('key'), content: { title: exact('title') ?? undefined, text: exact('passage') ?? '' }, tags };
  },
};

/** A corpus with one passage in each record. */
export const passages: Layout = {
  name: 'passages',
  kind: 'PASSAGES',
  columns: TEXT_NAMES.map((name) => [name]),
  yieldsToQuestions: true,
  reader(sample) {
    const [texts, keys] = [columnsNamed(sample, TEXT_NAMES), columnsNamed(sample, [...KEY_NAMES, 'doc_id', 'pid'])];
    return (fields) => ({
      key: keyIn(fields, ...keys),
      content: { title: textIn(fields, 'title') || undefined, text: textIn(fields, ...texts) },
      tags: {},
    });
  },
};

const sentences = z.array(z.string()).transform((parts) =>
  parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join(' '),
);
const context = z.union([
  z
    .array(z.tuple([z.string(), sentences]))
    .transform((pairs) => pairs.map(([title, text]): Passage => ({ title, text }))),
  z
    .object({ title: z.array(z.string()), sentences: z.array(sentences) })
    .transform((all) => all.sentences.map((text, index): Passage => ({ title: all.title[index], text }))),
  z.string().transform((text): Passage[] => [{ text: text.trim() }]),
  z.null().transform((): Passage[] => []),
]);

function passagesBeside(fields: Fields): Passage[] {
  const title = textIn(fields, 'title', 'term') || undefined;
  const facts = nestedIn(fields, 'facts', z.array(z.string()).nullable()) ?? [];
  return [...nestedIn(fields, 'context', context), ...facts.map((text) => ({ text: text.trim() }))].map((passage) => ({
    title,
    ...passage,
  }));
}

/** The paragraphs or facts that come with a question file, as HotpotQA's, SQuAD's and StrategyQA's do, each once. */
export const questionPassages: Layout = {
  name: 'passages of questions',
  kind: 'PASSAGES',
  columns: QUESTION_NAMES.flatMap((name) => [
    [name, 'context'],
    [name, 'facts'],
  ]),
  yieldsToQuestions: true,
  reader() {
    const seen = new Set<string>();
    return (fields) =>
      passagesBeside(fields).flatMap((content) => {
        const digest = hash('md5', `${content.title}\n${content.text}`, 'base64');
        if (!content.text || seen.has(digest)) return [];
        seen.add(digest);
        return [{ key: null, content, tags: {} }];
      });
  },
};
