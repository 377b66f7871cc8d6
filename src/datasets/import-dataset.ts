import { openFile } from '../files/file-store.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { requireName } from '../platform/text.ts';
import { createDataset } from './create-dataset.ts';
import type { Dataset } from './dataset.ts';
import type { ExampleInput, ImportDatasetInput } from './datasets.inputs.ts';
import type { ExampleDraft } from './example-draft.ts';
import { readExamples } from './shapes/read-examples.ts';
import type { ExampleSource } from './store-examples.ts';

function toDraft({ key, question, references, choices, solution, tags }: ExampleInput, index: number): ExampleDraft {
  return {
    where: `examples[${index}]`,
    key: key ?? null,
    content: { question, references, choices: choices?.length ? choices : undefined, solution: solution || undefined },
    tags: Object.fromEntries((tags ?? []).map(({ name, value }) => [name, value])),
  };
}

async function openSource(context: TeamContext, input: ImportDatasetInput): Promise<ExampleSource> {
  const { fileId, examples } = input.source;
  const answerType = input.answerType ?? null;
  if (examples) return { batches: [examples.map(toDraft)], answerType, onRepeatedKey: 'refuse' };
  const { batches } = await readExamples(await openFile(context, 'source.fileId', fileId!), {});
  return { batches, answerType, onRepeatedKey: 'number' };
}

export async function importDataset(context: TeamContext, input: ImportDatasetInput): Promise<Dataset> {
  const name = requireName(input.name);
  return createDataset(context, { name, visibility: input.visibility }, await openSource(context, input));
}
