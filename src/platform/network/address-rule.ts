import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Agent, buildConnector, type Dispatcher } from 'undici';

/** Who chose an address: only the operator may send the service to a private or loopback one. */
export type Reach = 'public' | 'any';

export class AddressRefused extends Error {
  constructor(host: string) {
    super(`${host} is a private or loopback address, which only the operator may use.`);
  }
}

const isPublic = (address: string): boolean => ipaddr.process(address).range() === 'unicast';

const lookUpPublic: LookupFunction = (host, options, done) => {
  lookup(host, { ...options, all: true }, (error, found) => {
    if (error) return done(error, []);
    if (!found.every(({ address }) => isPublic(address))) return done(new AddressRefused(host), []);
    return options.all ? done(null, found) : done(null, found[0]!.address, found[0]!.family);
  });
};

const connectPublic = buildConnector({ lookup: lookUpPublic });

// Callers set their own deadlines, since a model may think for longer than undici's five minutes.
const patient = { headersTimeout: 0, bodyTimeout: 0 };

/** The rule is applied to the very address that a socket connects to, so a changed DNS answer cannot pass it. */
export const dispatchers: Record<Reach, Dispatcher> = {
  any: new Agent(patient),
  public: new Agent({
    ...patient,
    connect: (options, done) => {
      // An IP literal is never looked up.
      const refused = isIP(options.hostname) && !isPublic(options.hostname);
      return refused ? done(new AddressRefused(options.hostname), null) : connectPublic(options, done);
    },
  }),
};

/** The same rule ahead of time, for a prompt answer. A name that does not resolve yet passes. */
export function refusalOf(url: URL): Promise<AddressRefused | null> {
  return new Promise((resolve) => {
    lookUpPublic(url.hostname.replace(/^\[|\]$/g, ''), {}, (error) => {
      resolve(error instanceof AddressRefused ? error : null);
    });
  });
}
