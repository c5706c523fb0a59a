// Streams boards to a daemon in batches, and counts the answers.
//
//   npm ci --prefix examples/node
//   node examples/node/client.mjs 127.0.0.1:50051 100000
//
// A token is taken from PUZZLE_TOKEN.

import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

// A message costs far more than a small board, so each carries many. Keep one to about 400 KB.
const BATCH = 4096;

const schema = loadSync("puzzle/v1/solver.proto", {
  includeDirs: [fileURLToPath(new URL("../../proto", import.meta.url))],
  // Protobuf leaves out a zero, such as the first result's index.
  defaults: true,
  longs: Number,
});
const { SolverService } = grpc.loadPackageDefinition(schema).puzzle.v1;

function* requests(count) {
  for (let start = 0; start < count; start += BATCH) {
    const instances = [];
    for (let index = start; index < Math.min(start + BATCH, count); index++) {
      instances.push({ id: `board-${index}`, jelly: { side: 2, cells: [index % 2, 1, 1, -1] } });
    }
    yield { instances };
  }
}

const [address = "127.0.0.1:50051", count = "100000"] = process.argv.slice(2);
const metadata = new grpc.Metadata();
if (process.env.PUZZLE_TOKEN) {
  metadata.set("authorization", `Bearer ${process.env.PUZZLE_TOKEN}`);
}

const client = new SolverService(address, grpc.credentials.createInsecure());
try {
  const call = client.solveStream(metadata);
  // The pipe sends only as fast as the daemon reads, while the loop below receives.
  Readable.from(requests(Number(count))).pipe(call);

  const answers = new Map();
  const answered = new Set();
  for await (const response of call) {
    for (const result of response.results) {
      const answer = result.answer || result.failure.message;
      answers.set(answer, (answers.get(answer) ?? 0) + 1);
      answered.add(result.index);
    }
  }
  const totals = [...answers.keys()].sort().map((answer) => `${answers.get(answer)} ${answer}`);
  console.log(`${answered.size} instances: ${totals.join(", ")}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  client.close();
}
