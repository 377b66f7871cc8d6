import { download } from '../../files/download.ts';
import { invalid, quote } from '../../platform/errors.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import { hubFileUrl } from '../../platform/network/hub.ts';
import { requireHeaderSecret } from '../../platform/network/server-url.ts';
import type { HubFileInput } from '../datasets.inputs.ts';
import { type FileOptions, fileSource } from './file.ts';
import type { ExampleSource } from './source.ts';

export async function hubSource(
  context: TeamContext,
  input: HubFileInput,
  options: FileOptions,
): Promise<ExampleSource> {
  const { repository, file, revision } = input;
  const url = hubFileUrl(`${context.config.hubUrl}/datasets`, repository, revision || 'main', file);
  if (!url)
    throw invalid(
      'source.hub',
      `${quote(repository)} and ${quote(file)} must be like openai/gsm8k and main/test.parquet.`,
    );
  const fileId = await download(context, {
    url,
    token: requireHeaderSecret('source.hub.token', input.token),
    remedy: "Check the repository, the revision and the file's path, and give a token if it is gated or private.",
  });
  // A private repository's name must not be published with the dataset.
  const notices = [
    {
      code: 'ORIGIN',
      message: `From ${file} of the Hugging Face dataset ${repository} at ${revision || 'main'}, whose page has its terms.`,
    },
  ];
  return { ...(await fileSource(context, fileId, options)), notices: () => (input.token ? [] : notices) };
}
