declare module 'jstat' {
  const jStat: {
    /** The regularized incomplete beta function. */
    ibeta(x: number, a: number, b: number): number;
    ibetainv(probability: number, a: number, b: number): number;
    normal: { cdf(x: number, mean: number, standardDeviation: number): number };
    mean(values: number[]): number;
    stdev(values: number[], isSample: boolean): number;
    /** A gamma variate of scale 1, drawn from the generator given to `setRandom`. */
    randg(shape: number): number;
    setRandom(random: () => number): void;
  };
  export default jStat;
}
