import { openFile } from '../../files/file-store.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import { readExamples, type ReadOptions } from '../shapes/read-examples.ts';
import type { ExampleSource } from './source.ts';

export async function fileSource(context: TeamContext, fileId: string, options: ReadOptions): Promise<ExampleSource> {
  const { batches, ...file } = await readExamples(await openFile(context, 'source.fileId', fileId), options);
  return { batches, file };
}
