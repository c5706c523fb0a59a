// Calls a solution as LeetCode does: leetcode.cjs SOURCE FUNCTION
"use strict";

const fs = require("fs");
const vm = require("vm");

// LeetCode supplies containers with these names and methods. An array is fast enough for a board's
// 400 squares.
class Container {
  items = [];
  size() { return this.items.length; }
  isEmpty() { return this.size() === 0; }
  front() { return this.items[0] ?? null; }
  back() { return this.items[this.size() - 1] ?? null; }
  push(item) { return this.enqueue(item); }
  dequeue() { return this.items.shift() ?? null; }
  pop() { return this.dequeue(); }
  toArray() { return [...this.items]; }
  clear() { this.items = []; }
}

class Queue extends Container {
  constructor(items = []) { super(); this.items = [...items]; }
  static fromArray(items) { return new this(items); }
  enqueue(item) { this.items.push(item); return this; }
  clone() { return new this.constructor(this.items); }
}

class Deque extends Queue {
  pushFront(item) { this.items.unshift(item); return this; }
  pushBack(item) { return this.enqueue(item); }
  popFront() { return this.dequeue(); }
  popBack() { return this.items.pop() ?? null; }
}

class PriorityQueue extends Container {
  #compare;
  constructor(compare, items = []) { super(); this.#compare = compare.compare ?? compare; items.forEach((item) => this.enqueue(item)); }
  static fromArray(items, order) { return new this(order, items); }
  enqueue(item) {
    const at = this.items.findIndex((other) => this.#compare(other, item) > 0);
    this.items.splice(at < 0 ? this.size() : at, 0, item);
    return this;
  }
  contains(test) { return this.items.some((item) => test(item)); }
  remove(test) {
    const removed = this.items.filter((item) => test(item));
    this.items = this.items.filter((item) => !test(item));
    return removed;
  }
  *[Symbol.iterator]() { while (!this.isEmpty()) yield this.dequeue(); }
}

const orderedBy = (sign) => class extends PriorityQueue {
  constructor(order, items) {
    const key = typeof order === "function" ? order : (item) => item;
    super(order?.compare ?? ((a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b)))), items);
  }
};

const [path, name] = process.argv.slice(2);
const board = JSON.parse(fs.readFileSync(0, "utf8"));
const exported = {};
Object.assign(globalThis, {
  Deque, Queue, PriorityQueue, MinPriorityQueue: orderedBy(1), MaxPriorityQueue: orderedBy(-1),
  require, module: { exports: exported }, exports: exported,
});
// LeetCode judges what the function returns, and ignores what it prints.
globalThis.console = new console.Console(process.stderr);
Object.defineProperty(process, "stdout", { value: process.stderr });

vm.runInThisContext(fs.readFileSync(path, "utf8"), { filename: path });
const lookUp = (variable) => vm.runInThisContext(`typeof ${variable} === "function" ? ${variable} : null`);
const solve = lookUp(name) ?? globalThis.module.exports[name] ?? globalThis.module.exports;
const Solution = lookUp("Solution");
fs.writeSync(1, `${Solution?.prototype[name] ? new Solution()[name](board) : solve(board)}\n`);
