import { columnsNamed, hasPath, nameKey } from '../../datasets/shapes/columns.ts';
import type { Sample } from '../../datasets/shapes/shape.ts';
import { KEY_NAMES, QUESTION_NAMES } from '../../datasets/shapes/usual-names.ts';
import { badFile, listed } from '../../files/containers/bad-file.ts';
import { quote, type UserError } from '../../platform/errors.ts';
import type { PredictionMappingInput } from './predictions.inputs.ts';
import { TRUNCATION_NAMES } from './read-flags.ts';
import { VERDICT_NAMES } from './read-verdict.ts';

export const EXAMPLE_KEY_NAMES = ['example_key', 'example_id', ...KEY_NAMES, 'doc_id'];
export const OUTPUT_NAMES = [
  'output',
  'prediction',
  'pred',
  'response',
  'completion',
  'reply',
  'generation',
  'generated_text',
  'generated_answer',
  'output_text',
  'response_text',
  'prediction_text',
  'predicted_answer',
  'model_output',
  'model_answer',
  'model_response',
  'model_prediction',
  'llm_output',
  'llm_response',
  'resps',
  'filtered_resps',
];
/** All that may stand beside an `answer` that is read as the output. */
const BESIDE_ANSWER = new Set(['answer', ...EXAMPLE_KEY_NAMES, ...TRUNCATION_NAMES].map(nameKey));

export interface PredictionColumns {
  key: string | null;
  question: string | null;
  output: string | null;
  readsVerdicts: boolean;
}

/** Tells the header by what is predicted, since the key may be the name under which a JSON object holds the record. */
export function headerTest({ output }: PredictionMappingInput): (names: string[]) => boolean {
  const wanted = output ? [output, output.split('.')[0]!] : [...OUTPUT_NAMES, 'answer', ...VERDICT_NAMES];
  const keys = new Set(wanted.map(nameKey));
  return (names) => names.some((name) => keys.has(nameKey(name)));
}

/** Takes each column from the mapping, or else by its usual names. */
export function predictionColumns(
  sample: Sample,
  mapping: PredictionMappingInput,
  isAttempts: boolean,
): PredictionColumns {
  function column(part: 'key' | 'question' | 'output', usual: () => string | undefined): string | null {
    const given = mapping[part];
    if (given && !hasPath(sample, given))
      throw unclear(sample, part, `mapping.${part} names ${quote(given)}, which the file lacks.`);
    return (given ?? usual()) || null;
  }
  const key = column('key', () => columnsNamed(sample, EXAMPLE_KEY_NAMES)[0]);
  // lm-evaluation-harness keeps the example under `doc`.
  const question = column(
    'question',
    () => columnsNamed(sample, QUESTION_NAMES)[0] ?? ['doc.question'].find((path) => hasPath(sample, path)),
  );
  const output = column('output', () => usualOutput(sample));

  if (!output && !sample.columns.some((name) => VERDICT_NAMES.map(nameKey).includes(nameKey(name)))) {
    const doubt =
      columnsNamed(sample, ['answer']).length > 0 ? ' Beside other columns, "answer" may be the reference.' : '';
    throw unclear(
      sample,
      'output',
      `No column has a usual name for the output${isAttempts ? ' or a verdict' : ''}.${doubt}`,
    );
  }
  if (!key && !question && mapping.key !== '') {
    const unnamed = sample.delimiter
      ? ' A column without a name, such as pandas\' index, is not read: name it "key".'
      : '';
    throw badFile(
      `No column has a usual name for the key or the question. The file has ${listed(sample.columns)}.${unnamed} ` +
        'Set mapping.key to the right column, or to "" if the file has one record for each example, in their order.',
    );
  }
  // Beside an output for a question, a column such as `has_error` is the submitter's own note.
  return { key, question, output, readsVerdicts: !output || (isAttempts && !mapping.output) };
}

function usualOutput(sample: Sample): string | undefined {
  const named = columnsNamed(sample, OUTPUT_NAMES);
  // `filtered_resps` is only an extract of `resps`.
  const usual = named.includes('resps') ? named.filter((column) => column !== 'filtered_resps') : named;
  if (usual.length > 1) throw unclear(sample, 'output', `The columns ${listed(usual)} could each be the output.`);
  // Beside any other column `answer` may be the reference, and scoring that would give full marks.
  const isAlone = sample.columns.every((column) => BESIDE_ANSWER.has(nameKey(column)));
  return usual[0] ?? (isAlone ? columnsNamed(sample, ['answer'])[0] : undefined);
}

function unclear(sample: Sample, part: string, cause: string): UserError {
  return badFile(`${cause} The file has ${listed(sample.columns)}. Set mapping.${part} to the right one.`);
}
