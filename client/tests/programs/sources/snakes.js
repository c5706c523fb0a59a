// It reads a file unless it is on Linux, and it recurses deeply.
const path = process.platform === "linux" ? "/dev/stdin" : "./input.txt";
const lines = require("fs").readFileSync(path).toString().trim().split("\n");
const jump = new Map(lines.slice(1).map((line) => line.split(" ").map(Number)));

const depth = (calls) => (calls === 0 ? 0 : 1 + depth(calls - 1));
depth(40000);

const rolls = new Map([[1, 0]]);
for (const [from, count] of rolls) {
  for (let square = from + 1; square <= Math.min(from + 6, 100); square++) {
    const to = jump.get(square) ?? square;
    if (!rolls.has(to)) rolls.set(to, count + 1);
  }
}
console.log(rolls.get(100) ?? -1);
