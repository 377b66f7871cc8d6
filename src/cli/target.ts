import type { Config } from '../platform/config.ts';
import { readKept, requireOpen } from '../platform/data-folder.ts';

/** What to say when nothing answers at the URL, and when a command fails for want of a key. */
export interface Remedies {
  url: string;
  key: string;
}

/** The service that commands go to. */
export interface Target {
  url: string;
  key: string | undefined;
  remedies: Remedies;
}

/** The service that ERRATA_URL names, or the local one. The operator's key goes only to the local one. */
export function findTarget({ clientUrl, clientKey, adminKey, dataDir, host, port }: Config): Target {
  if (clientUrl) {
    const url = clientUrl.replace(/(?:\/graphql)?\/?$/, '');
    return { url, key: clientKey, remedies: { url: 'Check ERRATA_URL.', key: 'With ERRATA_URL, set ERRATA_KEY too.' } };
  }
  const givenKey = clientKey ?? adminKey;
  if (!givenKey) requireOpen(dataDir);
  const keptUrl = readKept(dataDir, 'url');
  const lost = keptUrl
    ? ''
    : `No service has its data folder at ${dataDir}: run this where the service was started, or set ERRATA_DATA_DIR. `;
  return {
    url: keptUrl ?? `http://${host}:${port}`,
    key: givenKey ?? readKept(dataDir, 'admin-key'),
    remedies: {
      url: `${lost}To start a service, run \`errata serve\`; for one elsewhere, set ERRATA_URL.`,
      key: `${lost}To give a key yourself, set ERRATA_KEY.`,
    },
  };
}
