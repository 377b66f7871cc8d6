import type { Client } from './client.ts';
import { percent } from './output.ts';

export interface Metric {
  name: string;
  value: number;
  lower: number | null;
  upper: number | null;
}

export const METRIC_FIELDS = 'name value lower upper';

export interface MetricFormat {
  value(metric: Metric): string;
  /** Empty where the metric has none. */
  interval(metric: Metric): string;
}

/** Shows shares as percentages, and other metrics as plain numbers. */
export async function loadMetricFormat(client: Client): Promise<MetricFormat> {
  const { metricDefinitions } = await client.query<{ metricDefinitions: { name: string; isShare: boolean }[] }>(
    '{ metricDefinitions { name isShare } }',
  );
  const shares = new Set(metricDefinitions.filter(({ isShare }) => isShare).map(({ name }) => name));
  const show = (name: string, value: number): string => (shares.has(name) ? percent(value) : value.toFixed(2));
  return {
    value: ({ name, value }) => show(name, value),
    interval: ({ name, lower, upper }) =>
      lower === null || upper === null ? '' : `${show(name, lower)} to ${show(name, upper)}`,
  };
}
