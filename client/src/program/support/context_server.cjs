// Runs a script in a new context for each request: context_server.cjs SCRIPT ARGUMENT...
// The protocol is described in warm.rs. A run has ended when nothing is left for Node to do.
"use strict";

const { EventEmitter } = require("events");
const fs = require("fs");
const { Readable, Writable } = require("stream");
const vm = require("vm");
const preload = require("./preload.cjs");

const path = process.argv[2];
const requireOwn = require("module").createRequire(path);
const body = fs.readFileSync(path, "utf8").replace(/^#!.*/, "");
const script = new vm.Script(`(function (exports, require, module, __filename, __dirname) {${body}\n})`, { filename: path });
const SHARED = "Buffer TextDecoder TextEncoder URL performance queueMicrotask structuredClone setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate";
const EXIT = Symbol("process.exit");
const cpuTime = () => { const { user, system } = process.cpuUsage(); return user + system; };
let run = null;

function start(request) {
  preload.input = fs.openSync(process.env.PUZZLE_INPUT, "r");
  const own = Object.setPrototypeOf(new EventEmitter(), process);
  const current = (run = { process: own, hasEnded: false, cpuTime: cpuTime() });
  const output = (fd) => Object.assign(new Writable({
    write(bytes, _, done) {
      for (let at = 0; at < bytes.length && !current.hasEnded; ) at += fs.writeSync(fd, bytes, at);
      done();
    },
  }), { fd });
  const stdin = new Readable({ read() { this.push(fs.readFileSync(0)); this.push(null); } });
  const members = {
    argv: [process.argv[0], ...process.argv.slice(2)],
    env: { ...process.env, PUZZLE_SWITCH: request.split("\n")[0] },
    stdin: Object.assign(stdin, { fd: 0 }), stdout: output(1), stderr: output(2), exitCode: undefined,
    exit(code) { end(code); throw EXIT; },
  };
  for (const [name, value] of Object.entries(members)) Object.defineProperty(own, name, { value, writable: true, configurable: true });
  // Without this constant, which older versions lack, every use of a global name is slow.
  const context = vm.createContext(vm.constants?.DONT_CONTEXTIFY);
  for (const name of SHARED.split(" ")) context[name] = globalThis[name];
  Object.assign(context, { process: own, console: new console.Console(own.stdout, own.stderr), global: context });
  const modules = { process: own, console: context.console, vm: { ...vm, runInThisContext: (code, options) => vm.runInContext(code, context, options) } };
  const module = { exports: {} };
  const ownRequire = Object.assign((name) => modules[name.replace(/^node:/, "")] ?? requireOwn(name), { main: module });
  script.runInContext(context).call(module.exports, module.exports, ownRequire, module, path, __dirname);
}

function end(code) {
  if (run.isEnding) return;
  run.isEnding = true;
  run.process.exitCode = code ?? run.process.exitCode;
  run.process.emit("exit", run.process.exitCode ?? 0);
  run.hasEnded = true;
}

process.on("uncaughtException", (thrown) => {
  if (thrown !== EXIT && !run.hasEnded) fs.writeSync(2, `${thrown?.stack ?? thrown}\n`);
  end(1);
});

process.on("beforeExit", () => {
  if (run) {
    end();
    fs.closeSync(preload.input);
  }
  const figures = run ? [run.process.exitCode & 0xff, cpuTime() - run.cpuTime, process.memoryUsage.rss()] : [0, 0, 0];
  for (const fd of [1, 2]) fs.writeSync(fd, `\0end of run ${figures.join(" ")}\n`);
  preload.input = 0;
  const request = Buffer.alloc(64);
  if (fs.readSync(0, request) === 0) process.exit(0);
  // The second call keeps Node from exiting after a script that throws.
  setImmediate(() => start(request.toString()));
  setImmediate(() => {});
});
