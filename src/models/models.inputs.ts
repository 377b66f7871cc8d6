import { ID, InputType, Int } from 'type-graphql';
import { NonNull, Nullable, OneOfInput } from '../platform/graphql/decorators.ts';
import { Visibility } from '../teams/named.ts';
import { TokenLimitField } from './profile.ts';
import { Precision } from './source.ts';

@InputType({ description: "What an endpoint takes. What is left out is judged from its host and the model's name." })
export class EndpointProfileInput {
  @Nullable(() => TokenLimitField, 'How to send the token limit.')
  tokenLimitField?: TokenLimitField | null;

  @Nullable(() => Boolean, 'Whether to send `temperature`.')
  sendsTemperature?: boolean | null;

  @Nullable(() => Boolean, 'Whether to send `top_p`.')
  sendsTopP?: boolean | null;

  @Nullable(() => Boolean, 'Whether to send `seed` when sampling.')
  sendsSeed?: boolean | null;

  @Nullable(() => Boolean, 'Whether the model thinks before it answers.')
  isReasoning?: boolean | null;
}

@InputType()
abstract class EndpointOptions {
  @Nullable(() => String, 'Sent as a bearer token. It is stored encrypted, and never returned or logged.')
  apiKey?: string | null;

  @Nullable(() => Int, 'The most calls to make at once; 16 at first.')
  maxConcurrency?: number | null;

  @Nullable(() => EndpointProfileInput, 'For an endpoint that refuses what is sent by default.')
  profile?: EndpointProfileInput | null;
}

@InputType({ description: "Any server that speaks OpenAI's chat protocol." })
export class EndpointSourceInput extends EndpointOptions {
  @NonNull(
    () => String,
    'Such as `https://api.openai.com/v1`. Only the operator may give a private or loopback address.',
  )
  baseUrl!: string;

  @NonNull(() => String, 'The name that the server knows the model by.')
  modelName!: string;
}

@InputType({ description: 'Weights that a runner loads.' })
export class HubSourceInput {
  @NonNull(() => String, "`owner/name` on Hugging Face. The operator may give a folder's absolute path on the runner.")
  repository!: string;

  @Nullable(() => String, 'A branch, tag or commit; `main` by default. The model is pinned to its present commit.')
  revision?: string | null;

  @Nullable(() => String, 'For a gated or private repository. It is stored encrypted, and never returned or logged.')
  token?: string | null;

  @Nullable(() => Precision, 'By default FLOAT32 on a CPU and BFLOAT16 on a GPU.')
  precision?: Precision | null;
}

@InputType({ description: 'A model that only ever submits predictions.' })
export class ExternalSourceInput {
  @Nullable(() => String, 'Shown to all who see the model.')
  description?: string | null;
}

@OneOfInput('Where a model runs.')
export class ModelSourceInput {
  @Nullable(() => EndpointSourceInput, "Any server that speaks OpenAI's chat protocol.")
  endpoint?: EndpointSourceInput;

  @Nullable(() => HubSourceInput, 'Weights that a runner loads.')
  hub?: HubSourceInput;

  @Nullable(() => ExternalSourceInput, 'A model that only ever submits predictions.')
  external?: ExternalSourceInput;
}

@InputType({ description: 'A new model.' })
export class RegisterModelInput {
  @NonNull(() => String, 'A name that no other model of your team has.')
  name!: string;

  @NonNull(() => ModelSourceInput, 'Where it runs.')
  source!: ModelSourceInput;

  @NonNull(() => Visibility, 'Who may see it and, on public datasets, its evaluations.', 'PRIVATE')
  visibility!: Visibility;
}

@InputType({ description: 'Changes to an endpoint. What is left out stays; an empty `apiKey` removes the key.' })
export class EndpointChangeInput extends EndpointOptions {
  @Nullable(() => String, 'A new address. The stored key does not follow to another host: give it again.')
  baseUrl?: string | null;

  @Nullable(() => String, 'A new name on the server.')
  modelName?: string | null;

  @Nullable(
    () => Boolean,
    'True when another model now stands behind the endpoint; false when the same one has only moved. ' +
      'By default true if the address, the name or the profile changes.',
  )
  newRevision?: boolean | null;
}

@InputType({ description: 'Changes to a model. What is left out stays.' })
export class UpdateModelInput {
  @NonNull(() => ID, 'One of your models.')
  id!: string;

  @Nullable(() => String, 'A new name.')
  name?: string | null;

  @Nullable(() => Visibility, 'Who may see it.')
  visibility?: Visibility | null;

  @Nullable(() => EndpointChangeInput, 'For an ENDPOINT model.')
  endpoint?: EndpointChangeInput | null;

  @Nullable(() => String, 'For a HUB model: a new token.')
  hubToken?: string | null;
}

@InputType({ description: 'A model to delete.' })
export class DeleteModelInput {
  @NonNull(() => ID, 'One of your models.')
  id!: string;
}
