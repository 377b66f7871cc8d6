import { Ctx, Mutation, Query, Resolver } from 'type-graphql';
import { Access } from '../platform/graphql/access.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { Input } from '../platform/graphql/decorators.ts';
import { Notice } from '../platform/graphql/notice.ts';
import { definePayload, type Payload, payload } from '../platform/graphql/payload.ts';
import {
  CancelSubmissionInput,
  CheckSubmissionInput,
  ResumeSubmissionInput,
  SubmitToChallengeInput,
} from './challenges.inputs.ts';
import { Submission } from './submission.ts';
import { cancelSubmission, checkSubmission, resumeSubmission, submitToChallenge } from './submit.ts';

const notices: Parameters<typeof definePayload>[1] = {
  notices: [() => [Notice], 'Predictions that are missing or cannot be read.'],
};
const CheckSubmissionPayload = definePayload('checkSubmission', notices);
const SubmitToChallengePayload = definePayload('submitToChallenge', {
  submission: [() => Submission, 'Scored already if it is predictions.'],
  ...notices,
});
const CancelSubmissionPayload = definePayload('cancelSubmission', {
  submission: [() => Submission, 'The cancelled submission.'],
});
const ResumeSubmissionPayload = definePayload('resumeSubmission', {
  submission: [() => Submission, 'The queued submission.'],
});

@Resolver()
export class SubmissionsResolver {
  @Query(() => CheckSubmissionPayload, {
    description: 'Says whether predictions would be accepted. It gives no score and costs no quota.',
  })
  @Access('team')
  checkSubmission(
    @Input(() => CheckSubmissionInput) input: CheckSubmissionInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ notices: await checkSubmission(context, input) }));
  }

  @Mutation(() => SubmitToChallengePayload, {
    description: 'Enters predictions or a model into a challenge. A refusal costs no quota.',
  })
  @Access('team')
  submitToChallenge(
    @Input(() => SubmitToChallengeInput) input: SubmitToChallengeInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(() => submitToChallenge(context, input));
  }

  @Mutation(() => CancelSubmissionPayload, {
    description: 'Stops a submitted model for good, and gives its quota back.',
  })
  @Access('team')
  cancelSubmission(
    @Input(() => CancelSubmissionInput) { id }: CancelSubmissionInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ submission: await cancelSubmission(context, id) }));
  }

  @Mutation(() => ResumeSubmissionPayload, {
    description: 'Goes on with a submitted model that has paused, while the challenge is open.',
  })
  @Access('team')
  resumeSubmission(
    @Input(() => ResumeSubmissionInput) { id }: ResumeSubmissionInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ submission: await resumeSubmission(context, id) }));
  }
}
