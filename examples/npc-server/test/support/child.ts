import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { until } from './until.js';

/** A port that was free on loopback a moment ago. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A process that a test started. */
export class Child {
  /** All that it has printed. */
  output = '';
  running = true;
  /** Its exit code, or null if a signal ended it. */
  readonly exited: Promise<number | null>;
  protected readonly process: ChildProcess;

  constructor(command: string, args: string[], options: SpawnOptions = {}) {
    this.process = spawn(command, args, options);
    const print = (text: unknown) => (this.output += String(text));
    this.process.stdout?.on('data', print);
    this.process.stderr?.on('data', print);
    this.process.on('error', print);
    this.exited = new Promise((resolve) => this.process.on('close', resolve));
    void this.exited.then(() => (this.running = false));
  }

  /** Waits until it has printed a match. */
  async prints(pattern: RegExp): Promise<void> {
    await until(() => pattern.test(this.output) || !this.running, `it prints ${pattern}`);
    if (!pattern.test(this.output)) throw new Error(`It ended without printing ${pattern}:\n${this.output}`);
  }

  signal(signal: NodeJS.Signals): void {
    this.process.kill(signal);
  }

  /** Kills one that was started `detached`, with all that it started. */
  killGroup(): void {
    if (this.running && this.process.pid) process.kill(-this.process.pid, 'SIGKILL');
  }

  /** Signals it and waits for its end. */
  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.signal(signal);
    return this.exited;
  }
}
