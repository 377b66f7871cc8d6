import { extractAnswer } from '../answers/extract-answer.ts';
import { splitReasoning } from '../answers/reasoning.ts';
import { cutSteps } from '../attempt.ts';
import { endWith, type Episode, type Message, type Output, type Reply, toMessage } from '../conversation.ts';
import type { Question } from '../example.ts';
import { saysError } from '../verdicts/says-error.ts';
import { chainOfThought, workedReply } from './chain-of-thought.ts';
import { ATTEMPT_TEMPLATE, TYPE_LIST, typeWordsOf } from './error-detection.ts';
import { ANSWER_FORMS, DEFAULT_TEMPLATE, openingMessages, type Prompt } from './prompt.ts';
import type { Strategy, Task } from './strategy.ts';

export interface RefinementOptions {
  maxRounds: number;
  /** Where the first attempt comes from. */
  draftBy: 'MODEL' | 'OTHER_MODEL' | 'DATASET';
}

const NO_ERROR = /^\W{0,5}errors?(?: types?)?\W{1,8}none(?: found)?[.*_ ]{0,5}(?:\n|$)/i;
const CORRECTION =
  /\bcorrect(?:ion|ed (?:answer|solution|attempt|reasoning|explanation|steps|version))[*_]{0,3} ?:[*_]{0,3}/i;

/** The answer that the attempt gave, told again. */
const RETOLD = /\b(?:claim|say|state|conclude|assume|assert)s (?:that )?the (?:final )?answer is\b[^,.\n]*/gi;

function refinedReply(shot: Question): string {
  if (shot.attempt?.hasError === false) return 'Error: none';
  return `Error: ${typeWordsOf(shot) || 'other'}\nCorrection: ${workedReply(shot)}`;
}

/** Without a correction the attempt stands: the model passed it, or offered nothing in its place. */
function correctionIn({ answerType, asked }: Task<RefinementOptions>, reply: Reply): Output | 'passed' | 'unclear' {
  const { text } = splitReasoning(reply.text);
  const label = CORRECTION.exec(text);
  const finding = text.slice(0, label?.index);
  const verdict = saysError(finding);
  if (NO_ERROR.test(finding) || (!label && verdict === false)) return 'passed';
  if (!label && verdict === null && !/answer is/i.test(text)) return 'unclear';
  const correction = {
    text: (label ? text.slice(label.index + label[0].length) : text.replace(RETOLD, 'is wrong')).trim(),
    truncated: reply.ending === 'truncated',
  };
  // Without its label, a correction must state an answer: "Step 2 is wrong" does not answer 2.
  const isAnswer =
    answerType === 'OPEN'
      ? label && !correction.truncated
      : extractAnswer(answerType, { ...correction, truncated: correction.truncated || !label }, asked);
  return isAnswer ? correction : 'unclear';
}

async function draftOf({ asked, answerType, prompt, options, generate }: Task<RefinementOptions>): Promise<Episode> {
  if (options.draftBy === 'DATASET')
    return endWith([], { text: asked.steps!.join('\n'), reasoning: null, ending: 'finished' });
  const drafting = { ...prompt, instruction: chainOfThought.instruction(answerType, {}), template: DEFAULT_TEMPLATE };
  const messages = openingMessages(drafting, asked, workedReply);
  return endWith(messages, await generate({ messages, by: options.draftBy === 'OTHER_MODEL' ? 'draft' : undefined }));
}

/** Names the error in an attempt and corrects it, until it finds none or the rounds run out. */
export const refinement: Strategy<RefinementOptions> = {
  version: 1,
  temperature: 0,
  maxTokens: 1024,
  template: ATTEMPT_TEMPLATE,
  label: ({ maxRounds, draftBy }) =>
    `refinement${{ MODEL: '', OTHER_MODEL: " of another model's draft", DATASET: " of the dataset's attempt" }[draftBy]}${maxRounds > 1 ? `, ${maxRounds} rounds` : ''}`,
  instruction: (answerType) =>
    `Check the attempt. If it has no error, write only "Error: none". Otherwise write "Error:" and its types (${TYPE_LIST}), ` +
    `then "Correction:" and the right reasoning, ending with ${ANSWER_FORMS[answerType]}.`,
  canShow: chainOfThought.canShow,
  async run(task) {
    const first = await draftOf(task);
    if (first.answerAt === null) return first;
    const messages: Message[] = [...first.messages];
    const draft: Output = { text: first.messages[first.answerAt]!.content, truncated: first.ending === 'truncated' };
    // Any shot shows how to draft, but only a labelled attempt shows how to refine.
    const refining: Prompt = {
      ...task.prompt,
      shots: task.prompt.shots.filter(({ attempt }) => attempt?.hasError !== undefined),
    };
    let standing = draft;
    let isCheckUnclear = false;
    for (let round = 0; round < task.options.maxRounds; round++) {
      const asking = openingMessages(refining, { ...task.asked, steps: cutSteps(standing.text) }, refinedReply);
      const reply = await task.generate({ messages: asking, sample: round });
      messages.push(...asking, toMessage(reply));
      const correction = reply.ending === 'rejected' ? 'unclear' : correctionIn(task, reply);
      isCheckUnclear = correction === 'unclear';
      if (typeof correction === 'string') break;
      standing = correction;
    }
    return {
      messages,
      answerAt: null,
      output: standing.text,
      ending: standing.truncated ? 'truncated' : 'finished',
      draft,
      ...(isCheckUnclear && { isCheckUnclear }),
    };
  },
};
