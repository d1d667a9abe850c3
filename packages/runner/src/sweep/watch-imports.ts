import Module from 'node:module';
import { fileURLToPath } from 'node:url';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';

/** Node runs module hooks on a thread of their own, so they report through a port. */
const HOOKS = `
let port;
export const initialize = (given) => void (port = given);
export function load(url, context, next) {
  port.postMessage(url);
  return next(url, context);
}`;

/** Returns a function that lists the files which this process has imported or required since. */
export function watchImports(): () => string[] {
  const { port1, port2 } = new MessageChannel();
  const hooks = `data:text/javascript,${encodeURIComponent(HOOKS)}`;
  Module.register(hooks, { data: port2, transferList: [port2] });
  const files = new Set<string>();
  return () => {
    for (let mail = receiveMessageOnPort(port1); mail; mail = receiveMessageOnPort(port1)) {
      if (mail.message.startsWith('file:')) files.add(fileURLToPath(mail.message));
    }
    return [...new Set([...files, ...Object.keys(Module.createRequire(import.meta.url).cache)])];
  };
}
