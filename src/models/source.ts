import { ObjectType } from 'type-graphql';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';
import type { Reach } from '../platform/network/address-rule.ts';
import { defaultProfile, Profile } from './profile.ts';

export const Precision = defineEnum('Precision', 'The number format that a runner computes in.', {
  FLOAT32: 'The default on a CPU.',
  BFLOAT16: 'The default on a GPU.',
});
export type Precision = keyof typeof Precision;

@ObjectType({ description: "A server that speaks OpenAI's chat protocol. Its key is never shown." })
export class EndpointSource {
  kind!: 'ENDPOINT';
  reach!: Reach;

  @NonNull(() => String, 'What comes before `/chat/completions`.')
  baseUrl!: string;

  @NonNull(() => String, 'The name that the server knows the model by.')
  modelName!: string;

  @NonNull(() => Profile, 'What is sent to it.')
  profile!: Profile;
}

@ObjectType({ description: 'Weights that a runner loads. A token is never shown.' })
export class HubSource {
  kind!: 'HUB';

  @NonNull(() => String, 'A repository on Hugging Face, or the absolute path of a folder on the runner.')
  repository!: string;

  @Nullable(() => String, 'The commit that it was pinned to when it was registered. Null for a folder.')
  revision!: string | null;

  @Nullable(() => Precision, "Null for the runner's default.")
  precision!: Precision | null;
}

@ObjectType({ description: 'A model that only ever submits predictions.' })
export class ExternalSource {
  kind!: 'EXTERNAL';

  @Nullable(() => String, 'What its team says about it.')
  description!: string | null;
}

/** A model that the service can call. */
export type CallableSource = EndpointSource | HubSource;
export type ModelSource = CallableSource | ExternalSource;

export function profileOf(source: CallableSource): Profile {
  if (source.kind === 'ENDPOINT') return source.profile;
  return {
    ...defaultProfile('', ''),
    isReasoning: defaultProfile('', source.repository.split('/').at(-1)!).isReasoning,
  };
}
