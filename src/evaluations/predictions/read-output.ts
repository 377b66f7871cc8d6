import { cellText, structured } from '../../datasets/shapes/cells.ts';
import { fieldFinder, getter } from '../../datasets/shapes/columns.ts';
import { markReader } from '../../datasets/shapes/decimal-mark.ts';
import { plainNumber } from '../../datasets/shapes/numbers.ts';
import { soundRecords } from '../../datasets/shapes/sample.ts';
import { RecordProblem, type Sample } from '../../datasets/shapes/shape.ts';
import { type Fields, isFields, type Value } from '../../files/containers/record.ts';
import { quote } from '../../platform/errors.ts';
import { OUTPUT_NAMES } from './prediction-columns.ts';
import type { PredictionMappingInput } from './predictions.inputs.ts';
import { isTruncated } from './read-flags.ts';

type OutputReader = (fields: Fields) => string | null;

const findOutputs = fieldFinder(OUTPUT_NAMES);

export function outputReader(column: string | null, sample: Sample, mapping: PredictionMappingInput): OutputReader {
  const read = column === null ? () => null : withDecimalMark(textReader(column, sample), sample, mapping);
  if (mapping.output != null) return read;
  const sampled = new Set(sample.columns);
  return (fields) => {
    const [late] = findOutputs(fields).find(([name, value]) => value !== null && !sampled.has(name)) ?? [];
    if (late === undefined) return read(fields);
    throw new RecordProblem(
      `${quote(late)} could be the output, but is in none of the first ${sample.records.length} records. ` +
        'Give the output one name throughout, or set mapping.output.',
    );
  };
}

function textReader(column: string, { delimiter, container }: Sample): OutputReader {
  const get = getter(column);
  const isTable = delimiter !== undefined || container === 'xlsx';
  return (fields) => {
    const cell = get(fields);
    // Delimited text has no null but the empty cell. A reply that was cut off before its first word did exist.
    if (delimiter !== undefined && cell === '' && !isTruncated(fields)) return null;
    const reply = replyIn(isTable ? parsedReply(cell, column) : cell, column);
    return reply === null ? null : cellText(reply, column);
  };
}

/** A table holds a message as text. Any other text that looks like JSON is what the model wrote. */
function parsedReply(cell: Value, column: string): Value {
  const parsed = structured(cell);
  const last = Array.isArray(parsed) ? parsed.at(-1) : parsed;
  return column.endsWith('resps') || (isMessage(last) && 'role' in last) ? parsed : cell;
}

function isMessage(value: Value | undefined): value is Fields {
  return isFields(value) && 'content' in value;
}

/** Takes off what holds a single reply: a list of one, a chat message, or a conversation that ends with it. */
function replyIn(value: Value, column: string): Value {
  if (Array.isArray(value)) {
    const isConversation = value.some((item) => isFields(item) && item.role === 'user');
    return value.length <= 1 || isConversation ? replyIn(value.at(-1) ?? null, column) : value;
  }
  if (!isMessage(value)) return value;
  const { role = 'assistant', content = null } = value;
  if (typeof role !== 'string' || !/^(?:assistant|model)$/i.test(role))
    throw new RecordProblem(
      `${quote(column)} ends with a message that is not the assistant's. Give the model's reply.`,
    );
  if (!Array.isArray(content) || !content.every(isFields)) return content;
  return content
    .map(({ type = 'text', text = null }) => (type === 'text' && typeof text === 'string' ? text : ''))
    .join('');
}

/** A spreadsheet that saves with semicolons rewrites an output that is just a number in its own locale. */
function withDecimalMark(read: OutputReader, sample: Sample, { decimalMark }: PredictionMappingInput): OutputReader {
  if (sample.delimiter !== ';' && !decimalMark) return read;
  const sampled = soundRecords(sample, read).filter((output) => output !== null);
  const markOf = markReader(sampled, sample, {
    given: decimalMark ?? null,
    holdsNumbers: true,
    option: 'mapping.decimalMark',
  });
  return (fields) => {
    const output = read(fields);
    return output !== null && markOf(output) === 'COMMA' ? plainNumber(output, 'COMMA') : output;
  };
}
