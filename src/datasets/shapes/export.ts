import type { Question } from '../../../evaluators/example.ts';
import { parseJsonCell } from '../../files/containers/json-value.ts';
import { type Fields, isFields, type Value } from '../../files/containers/record.ts';
import type { Column, Row } from '../../files/writers/writer.ts';
import { attemptSchema, toolsSchema } from '../content.ts';
import type { ExampleDraft } from '../example-draft.ts';
import { nestedIn } from '../layouts/layout.ts';
import { nameKey } from './columns.ts';
import { RecordProblem, type Shape } from './shape.ts';
import { LEAD_IN_NAMES, TAG_NAMES } from './usual-names.ts';

type Example = Omit<ExampleDraft<Question>, 'where'>;

export const exportColumns: Column[] = [
  { name: 'key', type: 'text', nullable: true },
  { name: 'question', type: 'text' },
  { name: 'references', type: 'json' },
  { name: 'choices', type: 'json', nullable: true },
  { name: 'solution', type: 'text', nullable: true },
  { name: 'tags', type: 'json' },
];

export const EXPORT_NAMES = exportColumns.map(({ name }) => name);

/** Added to an export, these change its examples, which only the usual reading can do. */
const MEANINGFUL_NAMES = new Set([...LEAD_IN_NAMES, ...TAG_NAMES].map(nameKey));

/** For datasets whose examples have these. */
export const extraExportColumns: Column[] = [
  { name: 'tools', type: 'json', nullable: true },
  { name: 'attempt', type: 'json', nullable: true },
];

export function toExportRow({ key, content, tags }: Example): Row {
  const { question, references, choices = null, solution = null, tools, attempt } = content;
  return { key, question, references, choices, solution, tags, ...(tools && { tools }), ...(attempt && { attempt }) };
}

/** Errata's own export. It is read back as it stands, with nothing trimmed or interpreted. */
export const exported: Shape = {
  name: 'errata',

  recognise({ columns, records }) {
    const isExport =
      EXPORT_NAMES.every((name) => columns.includes(name)) &&
      !columns.some((column) => MEANINGFUL_NAMES.has(nameKey(column))) &&
      records.some((fields) => Array.isArray(json(fields.references)));
    if (!isExport) return null;
    return {
      question: ['question'],
      references: 'references',
      key: 'key',
      solution: 'solution',
      choices: ['choices'],
      tags: ['tags'],
    };
  },

  reader: () => readExample,
};

function readExample(fields: Fields): Example {
  const text = (name: string): string | null => {
    const value = fields[name] ?? null;
    if (value !== null && typeof value !== 'string') throw malformed(name, 'text');
    return value;
  };
  const texts = (name: string): string[] | null => {
    const value = json(fields[name]);
    if (value === null || (Array.isArray(value) && value.every(isText))) return value;
    throw malformed(name, 'a list of texts, such as ["a", "b"]');
  };
  const [question, solution] = [text('question'), text('solution')];
  const [references, choices] = [texts('references'), texts('choices')];
  const [tools, attempt] = [
    nestedIn(fields, 'tools', toolsSchema.nullable()),
    nestedIn(fields, 'attempt', attemptSchema.nullable()),
  ];
  const tags = json(fields.tags) ?? {};
  if (question === null) throw malformed('question', 'the question');
  if (references === null) throw malformed('references', 'the answers, such as ["18"]');
  if (!isFields(tags) || !Object.values(tags).every(isText))
    throw malformed('tags', 'texts by name, such as {"level": "easy"}');
  return {
    key: text('key'),
    content: {
      question,
      references,
      ...(choices && { choices }),
      ...(solution !== null && { solution }),
      ...(tools && { tools }),
      ...(attempt && { attempt }),
    },
    tags: tags as Record<string, string>,
  };
}

function json(value: Value = null): Value {
  return typeof value === 'string' ? (value === '' ? null : (parseJsonCell(value) ?? value)) : value;
}

function isText(value: Value): value is string {
  return typeof value === 'string';
}

function malformed(column: string, expected: string): RecordProblem {
  return new RecordProblem(`"${column}" must hold ${expected}. Mend it or remove the record.`);
}
