import { Presets, SingleBar } from 'cli-progress';
import { type Client, CommandError } from './client.ts';
import { loadMetricFormat, type Metric, METRIC_FIELDS } from './metrics.ts';
import { printNotices, printTable } from './output.ts';

interface State {
  label: string;
  status: string;
  statusReason: string | null;
  progress: { done: number; total: number };
  usage: { modelCalls: number; cacheHits: number };
  metrics: Metric[];
  notices: { message: string }[];
}

const SUBSCRIPTION = `subscription ($id: ID!) {
  state: evaluationUpdated(id: $id) {
    label status statusReason progress { done total } usage { modelCalls cacheHits }
    metrics { ${METRIC_FIELDS} } notices { message }
  }
}`;

/** Shows an evaluation's progress and then its scores. Throws unless it succeeds. */
export async function follow(client: Client, id: string): Promise<void> {
  const format = '{label} {bar} {value}/{total} {duration_formatted}';
  const bar = new SingleBar(
    { format, barsize: 30, noTTYOutput: true, notTTYSchedule: 5000, linewrap: true },
    Presets.shades_classic,
  );
  let state: State | undefined;
  try {
    for await (const update of client.subscribe<{ state: State }>(SUBSCRIPTION, { id })) {
      const { status, statusReason, progress, label } = update.state;
      if (status === 'QUEUED' && statusReason !== state?.statusReason && !bar.isActive) console.error(statusReason);
      state = update.state;
      if (bar.isActive) bar.update(progress.done);
      else if (status === 'RUNNING') bar.start(progress.total, progress.done, { label });
      if (status === 'PAUSED') break;
    }
  } finally {
    bar.stop();
  }

  if (state?.status !== 'SUCCEEDED') {
    const reason = state?.statusReason ? ` ${state.statusReason}` : '';
    throw new CommandError(`The evaluation is ${state?.status.toLowerCase()}.${reason}\nTo go on: errata resume ${id}`);
  }
  const show = await loadMetricFormat(client);
  printTable(
    state.metrics.map((metric) => {
      const interval = show.interval(metric);
      return [metric.name, show.value(metric), interval && `(95%: ${interval})`];
    }),
  );
  const { progress, usage } = state;
  console.log(`${progress.total} examples, ${usage.modelCalls} model calls, ${usage.cacheHits} cache hits: ${id}`);
  printNotices(state.notices);
}
