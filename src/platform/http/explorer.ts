import type { FastifyReply } from 'fastify';

/** The page is whole in itself, and may load nothing from another host. */
const CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'";

const WELCOME = `# Without a key you can read what is public.
# For the rest, put yours in the Headers tab below.
{
  viewer { team { name } }
  evaluations(first: 5) {
    nodes { model { name } dataset { name } status metrics { name value lower upper } }
  }
}
`;

const OPTIONS = {
  title: 'Errata',
  endpoint: '/graphql',
  subscriptionsProtocol: 'WS' as const,
  defaultQuery: WELCOME,
  defaultHeaders: JSON.stringify({ authorization: '' }, null, 2),
  shouldPersistHeaders: false,
};

/** The options that JSON cannot carry, as the browser's source. */
const LIVE_OPTIONS = `(() => {
  let headers = '';
  return {
    // A browser's WebSocket takes no headers, so they go in its first message.
    onEditHeaders: (text) => void (headers = text),
    connectionParams: () => JSON.parse(headers.trim() || '{}'),
    // A query may hold an endpoint's key, so it stays out of the URL, and is forgotten with the browser's tab.
    onEditQuery: () => {},
    storage: sessionStorage,
  };
})()`;

async function renderPage(): Promise<string> {
  const { renderGraphiQL } = await import('@graphql-yoga/render-graphiql');
  // The page passes its options to GraphiQL as a JSON literal, which is the one place to add to them.
  const literal = JSON.stringify(OPTIONS);
  return renderGraphiQL(OPTIONS).replace(literal, () => `{ ...${literal}, ...${LIVE_OPTIONS} }`);
}

/** GraphiQL. Its bundle is large, so it is loaded when somebody first asks for it. */
export async function sendExplorer(reply: FastifyReply): Promise<FastifyReply> {
  const page = await renderPage();
  return reply.type('text/html; charset=utf-8').header('content-security-policy', CONTENT_POLICY).send(page);
}
