import { type Logger, pino, stdSerializers } from 'pino';

export type { Logger };

export function createLogger(level: string): Logger {
  return pino({
    level,
    serializers: {
      // Errors of the database and of HTTP clients carry their parameters and headers, which hold users' data.
      err: (error: Error) => {
        const { type, message, stack, code } = stdSerializers.err(error);
        return { type, message, stack, code: code as unknown };
      },
    },
  });
}
