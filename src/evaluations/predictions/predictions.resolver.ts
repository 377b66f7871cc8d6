import { Ctx, Mutation, Resolver } from 'type-graphql';
import { Access } from '../../platform/graphql/access.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import { Input } from '../../platform/graphql/decorators.ts';
import { definePayload, type Payload, payload } from '../../platform/graphql/payload.ts';
import { Evaluation } from '../evaluation.ts';
import { SubmitPredictionsInput } from './predictions.inputs.ts';
import { submitPredictions } from './submit-predictions.ts';

const SubmitPredictionsPayload = definePayload('submitPredictions', {
  evaluation: [() => Evaluation, 'The finished evaluation.'],
});

@Resolver()
export class PredictionsResolver {
  @Mutation(() => SubmitPredictionsPayload, {
    description:
      'Scores outputs that were made elsewhere, and answers when done. Unknown and repeated keys are refused.',
  })
  @Access('team')
  submitPredictions(
    @Input(() => SubmitPredictionsInput) input: SubmitPredictionsInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ evaluation: await submitPredictions(context, input) }));
  }
}
