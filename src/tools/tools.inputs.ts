import { ID, InputType, Int } from 'type-graphql';
import { NonNull, Nullable, OneOfInput } from '../platform/graphql/decorators.ts';

@InputType({ description: 'Exact arithmetic.' })
export class CalculatorInput {
  @Nullable(() => Int, 'Rounds the results that it shows to this many significant digits, from 1 to 30.')
  significantDigits?: number | null;
}

@InputType()
export abstract class SearchOptions {
  @NonNull(() => Int, 'How many results a search shows, from 1 to 10.', 3)
  snippets!: number;

  @Nullable(
    () => Boolean,
    'Whether a runner re-ranks the candidates. Left out, it does so if a runner can be had; true pauses without one.',
  )
  rerank?: boolean | null;
}

@InputType({ description: 'Search in a dataset of passages.' })
export class PassageSearchInput extends SearchOptions {
  @NonNull(() => ID, 'A dataset of the kind PASSAGES.')
  datasetId!: string;
}

@InputType({ description: 'Google search through Serper.' })
export class WebSearchInput extends SearchOptions {
  @NonNull(() => String, 'Your key from serper.dev. It is stored encrypted, and never returned or logged.')
  apiKey!: string;
}

@InputType({ description: "The APIs that each example declares, answered by a server in StableToolBench's protocol." })
export class DeclaredToolsInput {
  @NonNull(
    () => String,
    'Such as `https://tools.example.com/virtual`. Only the operator may give a private or loopback address.',
  )
  serverUrl!: string;

  @Nullable(() => String, 'Sent as `toolbench_key`. It is stored encrypted, and never returned or logged.')
  apiKey?: string | null;
}

@OneOfInput('A tool that the model may call.')
export class ToolInput {
  @Nullable(() => CalculatorInput, '`calculate`: exact arithmetic.')
  calculator?: CalculatorInput;

  @Nullable(() => PassageSearchInput, '`search`, in a dataset of passages.')
  passageSearch?: PassageSearchInput;

  @Nullable(() => WebSearchInput, '`search`, on Google through Serper.')
  webSearch?: WebSearchInput;

  @Nullable(() => DeclaredToolsInput, 'The APIs that each example declares, as in ToolBench.')
  declared?: DeclaredToolsInput;
}
