// The same few calls, for Node and for a page.
import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { Code, createClient } from "@connectrpc/connect";

/** Makes unary calls over one transport and a streaming call over another, and describes the replies. */
export async function call(schema, unaryTransport, streamTransport) {
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, schema));
  const service = registry.getService("puzzle.v1.SolverService");
  const client = createClient(service, unaryTransport);
  const instance = { judge: "snakes", puzzle: { case: "text", value: "1 0\n2 99\n" } };
  const solved = await client.solve({ instance }, { timeoutMs: 100_000 });
  const played = await client.play({ instance, moves: { text: "1" } });
  let boards = 0;
  for await (const response of createClient(service, streamTransport).generate({ judge: "jelly", count: 3n })) {
    boards += response.boards.length;
  }
  const error = await client.draw({ instance, moves: {}, shortestRoute: true }).catch((error) => error);
  const refusal = error.code === Code.InvalidArgument ? "invalid_argument" : error;
  return `solve ${solved.result.answer}, play ${played.stepsLeft}, generate ${boards}, refusal ${refusal}`;
}
