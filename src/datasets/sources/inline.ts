import type { ExampleInput } from '../datasets.inputs.ts';
import type { ExampleDraft } from '../example-draft.ts';
import type { ExampleSource } from './source.ts';

function toDraft({ key, question, references, choices, solution, tags }: ExampleInput, index: number): ExampleDraft {
  return {
    where: `examples[${index}]`,
    key: key ?? null,
    content: { question, references, choices: choices?.length ? choices : undefined, solution: solution || undefined },
    tags: Object.fromEntries((tags ?? []).map(({ name, value }) => [name, value])),
  };
}

export function inlineSource(examples: ExampleInput[]): ExampleSource {
  return { batches: [examples.map(toDraft)], refusesRepeatedKeys: true };
}
