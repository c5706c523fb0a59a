// node.mjs ADDRESS SCHEMA: calls a daemon with Connect's client, in JSON and protobuf over HTTP/1.1 and 2.
import { readFileSync } from "node:fs";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { call } from "./calls.mjs";

const [address, schema] = process.argv.slice(2);
for (const httpVersion of ["1.1", "2"]) {
  for (const useBinaryFormat of [false, true]) {
    const options = { baseUrl: `http://${address}`, httpVersion };
    const unary = createConnectTransport({ ...options, useBinaryFormat });
    console.log(await call(readFileSync(schema), unary, createGrpcWebTransport(options)));
  }
}
process.exit();
