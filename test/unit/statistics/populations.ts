import type { Estimand, Sample } from '../../../evaluators/statistics/observations.ts';
import { BALANCED, dataset, HARMONIC, SHARE, times, TURNS, type Row } from './samples.ts';

type Random = () => number;

/** A kind of benchmark, whose metric is known for a model of any skill from 0 to 1. */
export interface Population {
  name: string;
  estimand: Estimand;
  sizes: number[];
  seeds?: number;
  /** The skills of a baseline and of a better candidate. */
  skills: [number, number];
  /** `succeeds` is true with the chance given, and mostly on the same examples for every model. */
  score(skill: number, draw: { succeeds: (chance: number) => boolean; random: Random; example: number }): Row;
  truth(skill: number): number;
}

const accuracy: Pick<Population, 'estimand' | 'score' | 'truth'> = {
  estimand: SHARE,
  score: (skill, { succeeds }) => Number(succeeds(skill)),
  truth: (skill) => skill,
};
const tokenF1: typeof accuracy = {
  estimand: SHARE,
  score: (skill, { succeeds, random }) => (succeeds(skill) ? [1 / 3, 2 / 3, 1, 1][Math.floor(random() * 4)]! : 0),
  truth: (skill) => 0.75 * skill,
};
// Faults come in bursts: in a troubled episode about half of the calls fail.
const errorRate: typeof accuracy = {
  estimand: SHARE,
  score(skill, { succeeds, random }) {
    const calls = [0, 1, 2, 6][Math.floor(random() * 4)]!;
    return [succeeds(skill) ? 0 : times(calls, random).filter((toss) => toss < 0.5).length, calls];
  },
  truth: (skill) => (1 - skill) / 2,
};
// One example in five is of the second class, which is half as often right.
const twoClasses: Population['score'] = (skill, { succeeds, example }) =>
  example % 5 === 0 ? [Number(succeeds(skill / 2)), 1, 1] : Number(succeeds(skill));
const turns: typeof accuracy = {
  estimand: TURNS,
  score: (skill, { succeeds, random }) => (succeeds(skill) ? 2 + Math.floor(random() * 2) : 7),
  truth: (skill) => 7 - 4.5 * skill,
};

export const POPULATIONS: Population[] = [
  { name: 'Accuracy 0.95', ...accuracy, sizes: [30], skills: [0.95, 0.99] },
  { name: 'Accuracy 0.6', ...accuracy, sizes: [200], skills: [0.6, 0.7] },
  { name: 'Accuracy 0.9, three seeds', ...accuracy, sizes: [30], seeds: 3, skills: [0.9, 0.97] },
  { name: 'Accuracy 0.85, three datasets', ...accuracy, sizes: [10, 30, 100], skills: [0.85, 0.95] },
  { name: 'F1 0.075', ...tokenF1, sizes: [10], skills: [0.1, 0.4] },
  { name: 'F1 0.45', ...tokenF1, sizes: [200], skills: [0.6, 0.7] },
  { name: 'Error rate 0.05', ...errorRate, sizes: [30], skills: [0.9, 0.98] },
  { name: 'Error rate 0.2', ...errorRate, sizes: [200], skills: [0.6, 0.8] },
  {
    name: 'Balanced accuracy 0.675',
    estimand: BALANCED,
    score: twoClasses,
    truth: (skill) => 0.75 * skill,
    sizes: [40],
    skills: [0.9, 1],
  },
  {
    name: 'Harmonic mean 0.2',
    estimand: HARMONIC,
    score: twoClasses,
    truth: (skill) => (2 * skill) / 3,
    sizes: [60],
    skills: [0.3, 0.6],
  },
  { name: 'Average turns 3.4', ...turns, sizes: [15], skills: [0.8, 0.95] },
  { name: 'Average turns 3.4', ...turns, sizes: [100], skills: [0.8, 0.95] },
];

/** Fresh examples, answered by one model of each skill. */
export function drawEntries(population: Population, skills: number[], random: Random): Sample[][] {
  const difficulties = population.sizes.map((size) => times(size, random));
  const run = (skill: number, examples: number[]) =>
    examples.map((difficulty, example) => {
      const succeeds = (chance: number) => (random() < 0.7 ? difficulty : random()) < chance;
      return population.score(skill, { succeeds, random, example });
    });
  return skills.map((skill) =>
    difficulties.flatMap((examples) => dataset(...times(population.seeds ?? 1, () => run(skill, examples)))),
  );
}
