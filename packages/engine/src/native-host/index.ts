export { rememberLaunch } from './app-launch.ts';
export { runNativeHost } from './host.ts';
export { HostRegistry, type Registration } from './registration.ts';
