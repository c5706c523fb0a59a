// Makes Node look like the judge's. Programs commonly read `/dev/stdin`, which Windows lacks, and
// read a file of their own unless the platform is Linux.
"use strict";

const fs = require("fs");

const readFileSync = fs.readFileSync;
fs.readFileSync = (path, ...rest) => readFileSync(path === "/dev/stdin" ? 0 : path, ...rest);
require("module").syncBuiltinESMExports();

if (process.platform !== "linux") {
  // Node sets its streams up on first use, and must do so for the real platform.
  void [process.stdout, process.stderr];
  Object.defineProperty(process, "platform", { value: "linux" });
}
