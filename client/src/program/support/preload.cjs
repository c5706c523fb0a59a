// Makes Node look like the judge's. Programs commonly read `/dev/stdin`, which Windows lacks, or
// `dev/stdin`, since the judge runs them in `/`. Others read a file of their own unless on Linux.
"use strict";

const fs = require("fs");

// The descriptor of the input, which a warm server changes.
exports.input = 0;
const isInput = (file) => file === 0 || (typeof file === "string" && /^[./]*dev\/stdin$/.test(file));
for (const name of ["readFileSync", "readFile", "readSync"]) {
  const read = fs[name];
  fs[name] = (file, ...rest) => read(isInput(file) ? exports.input : file, ...rest);
}
const { existsSync, openSync, createReadStream } = fs;
fs.existsSync = (file) => isInput(file) || existsSync(file);
fs.openSync = (file, ...rest) => (isInput(file) ? exports.input : openSync(file, ...rest));
fs.createReadStream = (file, options) => {
  const own = { ...(typeof options === "string" ? { encoding: options } : options), fd: exports.input, autoClose: false };
  return isInput(file) ? createReadStream(null, own) : createReadStream(file, options);
};
require("module").syncBuiltinESMExports();

if (process.platform !== "linux") {
  // Node sets its streams up on first use, and must do so for the real platform.
  void [process.stdout, process.stderr];
  Object.defineProperty(process, "platform", { value: "linux" });
}
