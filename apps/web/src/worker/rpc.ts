import { FfsError } from '@ffs/core';
import { type Endpoint, proxy, type Remote, type TransferHandler, transferHandlers, wrap } from 'comlink';

type Thrown = Pick<FfsError, 'message'> & Partial<Pick<FfsError, 'code' | 'path' | 'next' | 'reason'>>;

function builtIn(name: 'proxy' | 'throw'): TransferHandler<unknown, unknown> {
  return transferHandlers.get(name) as TransferHandler<unknown, unknown>;
}

type Callable = (...args: unknown[]) => Promise<unknown>;

const callsUnderWay = new Map<Promise<unknown>, Callable>();

/** Comlink closes the port of a proxy that is garbage, even during a call. This one stays until it is answered. */
function lasting(remote: Callable): Callable {
  return new Proxy(remote, {
    get(_, key) {
      const member = Reflect.get(remote, key);
      return typeof key === 'symbol' || key === 'then' ? member : lasting(member);
    },
    apply(_, __, args) {
      const call = remote(...args);
      callsUnderWay.set(call, remote);
      return call.finally(() => callsUnderWay.delete(call));
    },
  });
}

/** What the other end exposes. Use this in place of Comlink's `wrap`. */
export function connectTo<Api>(endpoint: Endpoint): Remote<Api> {
  return lasting(wrap(endpoint) as unknown as Callable) as unknown as Remote<Api>;
}

const errors = (canHandle: (value: unknown) => boolean): TransferHandler<{ value: unknown }, Thrown> => ({
  canHandle: (value): value is { value: unknown } => canHandle(value),
  serialize({ value }) {
    if (value instanceof FfsError) {
      const { message, code, path, next, reason } = value;
      return [{ message, code, path, next, reason }, []];
    }
    return [{ message: value instanceof Error ? value.message : String(value) }, []];
  },
  deserialize({ message, code, ...details }) {
    throw code ? new FfsError(code, message, details) : new Error(message);
  },
});

const callbacks: TransferHandler<object, unknown> = {
  canHandle: (value) => typeof value === 'function',
  serialize: (callback) => builtIn('proxy').serialize(proxy(callback)),
  deserialize: (port) => builtIn('proxy').deserialize(port) as object,
};

const signals: TransferHandler<AbortSignal, MessagePort> = {
  canHandle: (value) => value instanceof AbortSignal,
  serialize(signal) {
    const { port1, port2 } = new MessageChannel();
    const forward = () => {
      port1.postMessage('abort');
      port1.close();
    };
    if (signal.aborted) forward();
    else signal.addEventListener('abort', forward, { once: true });
    return [port2, [port2]];
  },
  deserialize(port) {
    const controller = new AbortController();
    port.onmessage = () => {
      controller.abort(new FfsError('cancelled', 'Cancelled.'));
      port.close();
    };
    return controller.signal;
  },
};

/** Lets error codes, callbacks and abort signals cross between page and worker. Both sides call it once. */
export function extendComlink(): void {
  builtIn('proxy').deserialize = (port) => {
    (port as MessagePort).start();
    return connectTo(port as MessagePort);
  };
  transferHandlers.set('throw', errors(builtIn('throw').canHandle));
  transferHandlers.set('callback', callbacks);
  transferHandlers.set('signal', signals);
}

/** Passes on at most five calls a second, so that progress reports do not flood the page. */
export function throttled<Value>(report: (value: Value) => void): (value: Value) => void {
  let last = Number.NEGATIVE_INFINITY;
  return (value) => {
    if (performance.now() - last < 200) return;
    last = performance.now();
    report(value);
  };
}
