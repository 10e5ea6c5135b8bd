// Loaded into each thread of a measured process. It answers on stderr, which the protocol leaves free.
const { writeSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const channel = new BroadcastChannel('bench');
const report = (figure) => writeSync(2, `\nprobe ${figure}\n`);
const cpuMs = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000;
if (isMainThread) {
  process.on('SIGUSR2', () => report(cpuMs()));
  process.on('SIGHUP', () => channel.postMessage('heap'));
  process.on('exit', () => report(cpuMs()));
} else {
  channel.onmessage = () => {
    gc();
    report(process.memoryUsage().heapUsed / 2 ** 20);
  };
}
channel.unref();
