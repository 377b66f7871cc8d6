import { invalid } from '../../platform/errors.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import type { ReadingInput } from '../datasets.inputs.ts';
import type { ReadOptions } from '../shapes/read-examples.ts';
import { catalogSource } from './catalog.ts';
import { derivedSource } from './derived.ts';
import { fileSource } from './file.ts';
import { hubSource } from './hub.ts';
import { inlineSource } from './inline.ts';
import type { ExampleSource } from './source.ts';

export async function openSource(context: TeamContext, input: ReadingInput): Promise<ExampleSource> {
  const { source, mapping, sheet, decimalMark } = input;
  const given = Object.entries({ mapping, sheet, decimalMark }).filter(([, value]) => value != null);
  const options: ReadOptions = Object.fromEntries(given);
  if (source.fileId !== undefined) return fileSource(context, source.fileId, options);
  if (source.catalogName !== undefined) return catalogSource(context, source.catalogName, options);
  if (source.hub) return hubSource(context, source.hub, options);

  const [option] = Object.keys(options);
  if (option) throw invalid(option, `${option} tells how to read a file, and this source is none. Leave it out.`);
  return source.derived ? derivedSource(context, source.derived, input.answerType) : inlineSource(source.examples!);
}
