// Free of the test runner, so that browser tests and benchmarks can start these too.
export { type S3Server, startS3 } from './seaweed.ts';
export {
  type LocalServer,
  startCounter,
  startHttp,
  startHttpProxy,
  startSocksProxy,
  startStaticHost,
  startTcpRelay,
} from './servers.ts';
