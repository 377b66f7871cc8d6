import { invalid } from '../../platform/errors.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import type { ReadingInput } from '../datasets.inputs.ts';
import { catalogSource } from './catalog.ts';
import { derivedSource } from './derived.ts';
import { type FileOptions, fileSource } from './file.ts';
import { hubSource } from './hub.ts';
import { inlineSource } from './inline.ts';
import type { ExampleSource } from './source.ts';

async function open(context: TeamContext, input: ReadingInput): Promise<ExampleSource> {
  const { source, mapping, sheet, decimalMark, kind, questionsDatasetId } = input;
  const given = Object.entries({ mapping, sheet, decimalMark, kind, questionsDatasetId }).filter(
    ([, value]) => value != null,
  );
  const options: FileOptions = { ...Object.fromEntries(given), answerType: input.answerType };
  if (source.fileId !== undefined) return fileSource(context, source.fileId, options);
  if (source.catalogName !== undefined) return catalogSource(context, source.catalogName, options);
  if (source.hub) return hubSource(context, source.hub, options);

  const option = given[0]?.[0];
  if (option) throw invalid(option, `${option} tells how to read a file, and this source is none. Leave it out.`);
  return source.derived ? derivedSource(context, source.derived, input.answerType) : inlineSource(source.examples!);
}

export async function openSource(context: TeamContext, input: ReadingInput): Promise<ExampleSource> {
  const { examples: _examples, hub, ...named } = input.source;
  const { mapping, sheet, decimalMark, questionsDatasetId } = input;
  const origin = {
    ...named,
    hub: hub && { ...hub, token: undefined },
    mapping,
    sheet,
    decimalMark,
    questionsDatasetId,
  };
  return { ...(await open(context, input)), origin };
}
