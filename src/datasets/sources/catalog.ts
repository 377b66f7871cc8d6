import { download } from '../../files/download.ts';
import { quote, UserError } from '../../platform/errors.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import type { BadRecord, ExampleDraft } from '../example-draft.ts';
import { catalog } from './catalog-entries.ts';
import type { PinnedFile } from './catalog-entry.ts';
import { type FileOptions, fileSource } from './file.ts';
import { QuestionSet } from './question-set.ts';
import type { ExampleSource } from './source.ts';

async function open(
  context: TeamContext,
  { url, sha256, mapping }: PinnedFile,
  options: FileOptions,
): Promise<ExampleSource> {
  const { catalogMirror } = context.config;
  const fileId = await download(context, {
    url: catalogMirror ? `${catalogMirror}${new URL(url).pathname}` : url,
    sha256,
    remedy: 'Its source may have moved. Upload a copy of the file instead.',
  });
  return fileSource(context, fileId, { mapping, ...options });
}

export async function catalogSource(context: TeamContext, name: string, options: FileOptions): Promise<ExampleSource> {
  const entry = catalog.find((candidate) => candidate.name === name.trim().toLowerCase());
  if (!entry) {
    const message = `The catalog has no ${quote(name)}. It has ${catalog.map((known) => known.name).join(', ')}.`;
    throw new UserError('NOT_FOUND', message, ['input', 'source', 'catalogName']);
  }
  const source = await open(context, entry, options);
  const excluded = await QuestionSet.of(entry.without ? [(await open(context, entry.without, {})).batches] : []);
  async function* batches(): AsyncGenerator<(ExampleDraft | BadRecord)[]> {
    for await (const drafts of source.batches)
      yield drafts.filter((draft) => 'problem' in draft || !excluded.has(draft.content));
  }
  const message = `From the catalog's ${entry.name}. Licence: ${entry.licence}. Cite: ${entry.citations.join('; ')}`;
  return { ...source, batches: batches(), notices: () => [{ code: 'ORIGIN', message }] };
}
