import { type AnswerType, scorers } from './answers/registry.ts';
import { type Outcome, type Score, scoreReply } from './answers/score-reply.ts';
import { type Episode, type Output, outputOf } from './conversation.ts';
import type { AnyAnswerType, Question } from './example.ts';
import type { Evidence, Judgment, Observation } from './metrics/metric.ts';
import { METRIC_NAMES, type MetricName, metrics } from './metrics/registry.ts';
import { talliesOf } from './metrics/tallies.ts';
import { answerToJudge } from './pass-judge.ts';
import { readVerdict, VERDICT_VERSION } from './verdicts/read-verdict.ts';

export interface EpisodeScore {
  outcome: Outcome;
  answer: string | null;
  observations: Partial<Record<MetricName, Observation>>;
  /** Counts that are summed over an evaluation, such as those of each kind of faulty action. */
  tallies: Record<string, number> | null;
}

export function fitsAnswerType(answerType: AnswerType, question: Question): boolean {
  return question.references.some((reference) => scorers[answerType].accepts(reference, question));
}

/** Grows whenever a score on a dataset of this type could change. Any dataset may hold some TEXT answers, and verdicts. */
export function scorerVersion(answerType: AnyAnswerType): number {
  const own = answerType === 'OPEN' ? 1 : scorers[answerType].version;
  return own + (scorers.TEXT.version - 1) + (VERDICT_VERSION - 1);
}

/** Against the references that fit the type; if none does, as TEXT. */
export function scoreOutput(answerType: AnswerType, question: Question, output: Output): Score {
  const references = question.references.filter((reference) => scorers[answerType].accepts(reference, question));
  return references.length > 0
    ? scoreReply(answerType, output, { ...question, references })
    : scoreReply('TEXT', output, question);
}

function unanswered({ ending }: Episode): Score {
  return {
    outcome: ({ finished: 'NO_ANSWER', truncated: 'TRUNCATED', rejected: 'REJECTED' } as const)[ending],
    answer: null,
    f1: 0,
  };
}

function finalOutput(episode: Episode): Output {
  return { text: outputOf(episode), truncated: episode.ending === 'truncated' };
}

function scoreAnswer(answerType: AnyAnswerType, question: Question, episode: Episode): Score {
  if (episode.ending === 'rejected') return unanswered(episode);
  if (answerType !== 'OPEN') return scoreOutput(answerType, question, finalOutput(episode));
  const answer = answerToJudge(episode);
  if (answer === null) return unanswered(episode);
  const shown = answer.slice(0, 500).replaceAll('\0', '').toWellFormed();
  return { outcome: episode.judgment?.verdict === 'SOLVED' ? 'CORRECT' : 'INCORRECT', answer: shown, f1: 0 };
}

/** The verdict that was submitted, or else the one in the reply. */
export function verdictOf(episode: Episode): Judgment['verdict'] {
  return episode.verdict ?? readVerdict(finalOutput(episode));
}

function detectionEvidence(question: Question, episode: Episode): Evidence {
  const truth = { ...question.attempt, hasError: question.attempt!.hasError! };
  const verdict = verdictOf(episode);
  const outcome = verdict?.hasError === truth.hasError ? 'CORRECT' : 'INCORRECT';
  const score: Score = verdict
    ? { outcome, answer: verdict.hasError ? 'error' : 'no error', f1: 0 }
    : unanswered(episode);
  return { answerType: null, episode, score, detection: { truth, verdict }, selfJudgment: null, draftScore: null };
}

function answerEvidence(answerType: AnyAnswerType, question: Question, episode: Episode): Evidence {
  const score = scoreAnswer(answerType, question, episode);
  const { selfJudgment: reply, draft } = episode;
  const selfJudgment = reply ? { truth: { hasError: score.outcome !== 'CORRECT' }, verdict: readVerdict(reply) } : null;
  const draftScore = draft && answerType !== 'OPEN' ? scoreOutput(answerType, question, draft) : null;
  return { answerType, episode, score, detection: null, selfJudgment, draftScore };
}

export function scoreEpisode(answerType: AnyAnswerType, question: Question, episode: Episode): EpisodeScore {
  const evidence = episode.detection
    ? detectionEvidence(question, episode)
    : answerEvidence(answerType, question, episode);
  const observations: EpisodeScore['observations'] = {};
  for (const name of METRIC_NAMES) {
    const observation = metrics[name].observe(evidence);
    if (observation) observations[name] = observation;
  }
  return { outcome: evidence.score.outcome, answer: evidence.score.answer, observations, tallies: talliesOf(evidence) };
}
