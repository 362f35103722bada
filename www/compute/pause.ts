// A message to oneself, since timers are held back by 4 ms, and by a second in a hidden tab.
const { port1, port2 } = new MessageChannel();
const paused: (() => void)[] = [];
port1.onmessage = () => paused.shift()?.();

/** Lets waiting messages in, then throws if one of them has cancelled the work. */
export async function pause(signal: AbortSignal): Promise<void> {
  await new Promise<void>((resume) => {
    paused.push(resume);
    port2.postMessage(null);
  });
  signal.throwIfAborted();
}
