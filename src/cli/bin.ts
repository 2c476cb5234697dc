#!/usr/bin/env node
import { main } from './main.js';
import { UNUSABLE } from './terminal.js';

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has seen enough.
    if (error.code === 'EPIPE') return;
    console.error(`error: Cannot write the output: ${error.message}`);
    process.exit(UNUSABLE);
  });
}

void main(process.argv.slice(2), process).then((exitCode) => (process.exitCode = exitCode));
