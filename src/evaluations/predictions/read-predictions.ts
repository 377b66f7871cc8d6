import type { Dataset } from '../../datasets/dataset.ts';
import type { BadRecord } from '../../datasets/example-draft.ts';
import { getter } from '../../datasets/shapes/columns.ts';
import { EXPORT_NAMES } from '../../datasets/shapes/export.ts';
import { withoutGuards } from '../../datasets/shapes/guards.ts';
import { RecordProblem } from '../../datasets/shapes/shape.ts';
import type { ByteSource } from '../../files/byte-source.ts';
import type { FileRecord } from '../../files/containers/record.ts';
import { openRecords } from '../../files/containers/registry.ts';
import { openFile } from '../../files/file-store.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import { headerTest, predictionColumns } from './prediction-columns.ts';
import type { Prediction, Predictions } from './prediction.ts';
import type { PredictionMappingInput, PredictionReading } from './predictions.inputs.ts';
import { isTruncated } from './read-flags.ts';
import { keyReader } from './read-key.ts';
import { outputReader } from './read-output.ts';
import { isMisnamedPart, readVerdict } from './read-verdict.ts';

/** The columns by which an evaluation's export is known. */
const RESULT_NAMES = ['key', 'question', 'output', 'outcome'];

export async function readPredictions(
  context: TeamContext,
  { source, mapping }: PredictionReading,
  dataset: Dataset,
  isKey: (key: string) => boolean,
): Promise<Predictions> {
  if (source.fileId !== undefined)
    return readFile(await openFile(context, 'source.fileId', source.fileId), mapping ?? {}, dataset, isKey);
  const batch = source.predictions!.map(({ exampleKey, output = null, truncated, verdict = null }, index) => {
    return { where: `predictions[${index}]`, key: exampleKey, question: '', output, truncated, verdict };
  });
  return { matchBy: 'key', hasQuestions: false, unreadColumns: [], batches: [batch] };
}

async function readFile(
  source: ByteSource,
  mapping: PredictionMappingInput,
  { kind }: Dataset,
  isKey: (key: string) => boolean,
): Promise<Predictions> {
  const textsById = { field: 'output', isId: isKey };
  const opened = await openRecords(source, { isHeader: headerTest(mapping), sheet: mapping.sheet, textsById });
  const { file, sample } = await withoutGuards(opened, [RESULT_NAMES, EXPORT_NAMES]);
  const columns = predictionColumns(sample, mapping, kind === 'ATTEMPTS');
  const readKey = keyReader(columns.key, mapping.key != null);
  const readOutput = outputReader(columns.output, sample, mapping);
  const getQuestion = columns.question === null ? null : getter(columns.question);

  function predictionOf({ where, fields }: FileRecord): Prediction | BadRecord {
    try {
      const [question, output] = [getQuestion?.(fields), readOutput(fields)];
      const verdict = columns.readsVerdicts ? readVerdict(fields) : null;
      return {
        where,
        key: readKey(fields),
        question: typeof question === 'string' ? question.trim() : '',
        output: verdict && output === '' ? null : output,
        truncated: isTruncated(fields),
        verdict,
      };
    } catch (error) {
      if (error instanceof RecordProblem) return { where, problem: error.message };
      throw error;
    }
  }
  async function* batches(): AsyncGenerator<(Prediction | BadRecord)[]> {
    for await (const records of file.batches) yield records.map(predictionOf);
  }
  const hasQuestions = getQuestion !== null;
  return {
    unreadColumns: kind === 'ATTEMPTS' ? sample.columns.filter(isMisnamedPart) : [],
    matchBy: columns.key ? 'key' : hasQuestions ? 'question' : 'order',
    hasQuestions,
    batches: batches(),
  };
}
