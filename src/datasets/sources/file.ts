import type { Question } from '../../../evaluators/example.ts';
import { badFile, listed } from '../../files/containers/bad-file.ts';
import type { FileRecord } from '../../files/containers/record.ts';
import { openRecords } from '../../files/containers/registry.ts';
import { openFile } from '../../files/file-store.ts';
import { invalid, quote } from '../../platform/errors.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import type { Dataset } from '../dataset.ts';
import type { BadRecord, ExampleDraft } from '../example-draft.ts';
import { examplesAt, positionsByKey } from '../example-store.ts';
import { requireLabels } from '../label-policy.ts';
import type { Read } from '../layouts/layout.ts';
import { layoutOf, type Wanted } from '../layouts/registry.ts';
import { readExamples, type ReadOptions } from '../shapes/read-examples.ts';
import { sampleOf } from '../shapes/sample.ts';
import { RecordProblem } from '../shapes/shape.ts';
import { headerTest } from '../shapes/usual-names.ts';
import type { ExampleSource } from './source.ts';

export interface FileOptions extends ReadOptions, Wanted {
  questionsDatasetId?: string | null;
}

type Placed = (Read & { where: string }) | BadRecord;

function readAll(records: FileRecord[], read: (fields: FileRecord['fields']) => Read | Read[]): Placed[] {
  return records.flatMap(({ where, fields }): Placed[] => {
    try {
      return [read(fields)].flat().map((found) => ({ ...found, where }));
    } catch (error) {
      if (error instanceof RecordProblem) return [{ where, problem: error.message }];
      throw error;
    }
  });
}

/** Gives attempts that name their question by key that question. */
async function joiner(
  context: TeamContext,
  dataset: Dataset | null,
): Promise<(batch: Placed[]) => Promise<(ExampleDraft | BadRecord)[]>> {
  if (dataset && dataset.kind !== 'QUESTIONS')
    throw invalid('questionsDatasetId', `${dataset.name} is no dataset of QUESTIONS.`);
  const positions = dataset && (await positionsByKey(context.database, dataset.id));

  return async (batch) => {
    const keys = batch.flatMap((item) => ('questionKey' in item ? item.questionKey : []));
    if (keys.length > 0 && !positions) {
      throw invalid(
        'questionsDatasetId',
        'These attempts name their questions only by id. Import the questions, and give their dataset as questionsDatasetId.',
      );
    }
    const found =
      keys.length > 0
        ? await examplesAt(
            context.database,
            dataset!.id,
            keys.flatMap((key) => positions!.get(key) ?? []),
          )
        : [];
    const questions = new Map<string, Question>(found.map(({ key, content }) => [key, content]));
    return batch.map((item) => {
      if (!('questionKey' in item)) return item;
      const { where, key, tags, questionKey } = item;
      const question = questions.get(questionKey);
      if (!question) return { where, problem: `${dataset!.name} has no question with the key ${quote(questionKey)}` };
      return { where, key, tags, content: { ...question, attempt: item.attemptAt(question) } };
    });
  };
}

export async function fileSource(context: TeamContext, fileId: string, options: FileOptions): Promise<ExampleSource> {
  const bytes = await openFile(context, 'source.fileId', fileId);
  const isQuestions = headerTest(options.mapping ?? {});
  const records = await openRecords(bytes, {
    sheet: options.sheet,
    isHeader: (names) => isQuestions(names) || layoutOf(names, options) !== null,
  });
  const sample = await sampleOf(records);
  const layout = options.mapping ? null : layoutOf(sample.columns, options);
  if (!layout) {
    const isExport = sample.columns.includes('attempt');
    if (options.kind && options.kind !== 'QUESTIONS' && !isExport) {
      throw badFile(
        `The columns ${listed(sample.columns)} are no known layout of ${options.kind}, and a mapping is only for QUESTIONS. docs/datasets.md lists the layouts.`,
      );
    }
    const { batches, ...file } = await readExamples(bytes, options);
    return { batches, file };
  }

  const { questionsDatasetId } = options;
  const questions =
    questionsDatasetId == null ? null : await requireLabels(context, 'questionsDatasetId', questionsDatasetId);
  const join = await joiner(context, questions);
  async function* batches(): AsyncGenerator<(ExampleDraft | BadRecord)[]> {
    const read = layout!.reader(sample);
    for await (const batch of records.batches) yield await join(readAll(batch, read));
  }
  return {
    batches: batches(),
    hasHiddenLabels: questions?.hidesLabels,
    file: { container: sample.container, shape: layout.name, columns: sample.columns, mapping: {} },
  };
}
