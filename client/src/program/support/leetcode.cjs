// Calls a solution as LeetCode does: leetcode.cjs SOURCE FUNCTION
"use strict";

const fs = require("fs");
const vm = require("vm");

// LeetCode supplies containers with these names and methods.
class Deque {
  #items = new Map();
  #first = 0;
  constructor(items = []) { items.forEach((item) => this.pushBack(item)); }
  static fromArray(items) { return new this(items); }
  size() { return this.#items.size; }
  isEmpty() { return this.size() === 0; }
  front() { return this.#items.get(this.#first) ?? null; }
  back() { return this.#items.get(this.#first + this.size() - 1) ?? null; }
  pushFront(item) { this.#items.set(--this.#first, item); return this; }
  pushBack(item) { this.#items.set(this.#first + this.size(), item); return this; }
  popFront() { const item = this.front(); this.#items.delete(this.#first++); return item; }
  popBack() { const item = this.back(); this.#items.delete(this.#first + this.size() - 1); return item; }
  toArray() { return Array.from({ length: this.size() }, (_, at) => this.#items.get(this.#first + at)); }
  clear() { this.#items.clear(); }
  clone() { return new this.constructor(this.toArray()); }
}

class Queue extends Deque {
  enqueue(item) { return this.pushBack(item); }
  push(item) { return this.pushBack(item); }
  dequeue() { return this.popFront(); }
  pop() { return this.popFront(); }
}

// The items are kept sorted, which is fast enough for a board's 400 squares.
class PriorityQueue {
  #items = [];
  #compare;
  constructor(compare, items = []) { this.#compare = compare.compare ?? compare; items.forEach((item) => this.enqueue(item)); }
  static fromArray(items, order) { return new this(order, items); }
  size() { return this.#items.length; }
  isEmpty() { return this.size() === 0; }
  front() { return this.#items[0] ?? null; }
  back() { return this.#items[this.size() - 1] ?? null; }
  enqueue(item) {
    const at = this.#items.findIndex((other) => this.#compare(other, item) > 0);
    this.#items.splice(at < 0 ? this.size() : at, 0, item);
    return this;
  }
  push(item) { return this.enqueue(item); }
  dequeue() { return this.#items.shift() ?? null; }
  pop() { return this.dequeue(); }
  contains(test) { return this.#items.some((item) => test(item)); }
  remove(test) {
    const removed = this.#items.filter((item) => test(item));
    this.#items = this.#items.filter((item) => !test(item));
    return removed;
  }
  toArray() { return [...this.#items]; }
  clear() { this.#items = []; }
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
