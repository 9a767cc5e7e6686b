export { type Daemon, type ServeOptions, serve } from './server.ts';
