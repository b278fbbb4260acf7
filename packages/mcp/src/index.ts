export { signIn } from './oauth.ts';
export { serveMcpClient, type McpStreams } from './session.ts';
