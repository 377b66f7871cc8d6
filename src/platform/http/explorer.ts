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

/** GraphiQL. Its bundle is large, so it is loaded when somebody first asks for it. */
export async function sendExplorer(reply: FastifyReply): Promise<FastifyReply> {
  const { renderGraphiQL } = await import('@graphql-yoga/render-graphiql');
  const page = renderGraphiQL({
    title: 'Errata',
    endpoint: '/graphql',
    subscriptionsProtocol: 'WS',
    defaultQuery: WELCOME,
    defaultHeaders: JSON.stringify({ authorization: '' }, null, 2),
    shouldPersistHeaders: false,
  });
  return reply.type('text/html; charset=utf-8').header('content-security-policy', CONTENT_POLICY).send(page);
}
