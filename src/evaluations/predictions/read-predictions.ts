import type { BadRecord } from '../../datasets/example-draft.ts';
import { cellText } from '../../datasets/shapes/cells.ts';
import { allColumns, columnsNamed, getter, hasPath, nameKey } from '../../datasets/shapes/columns.ts';
import { wholeNumber } from '../../datasets/shapes/numbers.ts';
import { sampleOf } from '../../datasets/shapes/sample.ts';
import { RecordProblem, type Sample } from '../../datasets/shapes/shape.ts';
import { KEY_NAMES, QUESTION_NAMES } from '../../datasets/shapes/usual-names.ts';
import type { ByteSource } from '../../files/byte-source.ts';
import { badFile, listed } from '../../files/containers/bad-file.ts';
import type { Fields } from '../../files/containers/record.ts';
import { openRecords } from '../../files/containers/registry.ts';
import { unguardCell } from '../../files/writers/formula-guard.ts';
import { quote } from '../../platform/errors.ts';
import type { PredictionMappingInput } from './predictions.inputs.ts';
import type { Prediction, PredictionBatches } from './prediction.ts';

const EXAMPLE_KEY_NAMES = ['example_key', 'example_id', ...KEY_NAMES, 'doc_id'];
const OUTPUT_NAMES = [
  'output',
  'prediction',
  'pred',
  'response',
  'completion',
  'reply',
  'generation',
  'model_output',
  'model_answer',
  'predicted_answer',
  'prediction_text',
];

function named(sample: Sample, part: 'key' | 'output', given: string | null | undefined, usual: string[]): string {
  if (given && hasPath(sample, given)) return given;
  if (!given && usual.length === 1) return usual[0]!;
  const cause = given
    ? `mapping.${part} names ${quote(given)}, which the file lacks.`
    : usual.length > 1
      ? `The columns ${listed(usual)} could each be the ${part}.`
      : `No column has a usual name for the ${part}.`;
  throw badFile(`${cause} The file has ${listed(sample.columns)}. Set mapping.${part} to the right one.`);
}

/** Beside a question, `answer` is the reference, and scoring that would give full marks. */
function outputColumns(sample: Sample): string[] {
  const usual = columnsNamed(sample, OUTPUT_NAMES);
  return usual.length > 0 || columnsNamed(sample, QUESTION_NAMES).length > 0 ? usual : columnsNamed(sample, ['answer']);
}

function truncationReader(sample: Sample): (fields: Fields) => boolean {
  const [column] = columnsNamed(sample, ['truncated', 'finish_reason']);
  if (!column) return () => false;
  const get = getter(column);
  return (fields) => /^(?:yes|true|1|length)$/i.test(cellText(get(fields), column));
}

export async function readPredictions(source: ByteSource, mapping: PredictionMappingInput): Promise<PredictionBatches> {
  const outputNames = new Set(
    (mapping.output ? [mapping.output.split('.')[0]!] : [...OUTPUT_NAMES, 'answer']).map(nameKey),
  );
  // By the output alone, since the key may be the name under which a JSON object holds the record.
  const isHeader = (names: string[]): boolean => names.some((name) => outputNames.has(nameKey(name)));
  const file = await openRecords(source, { isHeader, sheet: mapping.sheet });
  const sample = await sampleOf(file);
  const keyColumn = named(sample, 'key', mapping.key, columnsNamed(sample, EXAMPLE_KEY_NAMES).slice(0, 1));
  const outputColumn = named(sample, 'output', mapping.output, outputColumns(sample));
  const [getKey, getOutput, isTruncated] = [getter(keyColumn), getter(outputColumn), truncationReader(sample)];
  const isOurCsv =
    sample.delimiter !== undefined && allColumns(sample, ['key', 'output', 'outcome', 'messages']) !== null;
  const text = (value: string): string => (isOurCsv ? (unguardCell(value) ?? '') : value);

  async function* batches(): AsyncGenerator<(Prediction | BadRecord)[]> {
    for await (const records of file.batches) {
      yield records.map(({ where, fields }) => {
        try {
          const key = wholeNumber(text(cellText(getKey(fields), keyColumn)));
          return {
            where,
            key,
            output: text(cellText(getOutput(fields), outputColumn)),
            truncated: isTruncated(fields),
          };
        } catch (error) {
          if (error instanceof RecordProblem) return { where, problem: error.message };
          throw error;
        }
      });
    }
  }
  return batches();
}
