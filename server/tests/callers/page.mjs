// Calls each daemon that the page's fragment lists, and reports to the site that served the page.
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { call } from "./calls.mjs";

const schema = new Uint8Array(await (await fetch("/schema")).arrayBuffer());
for (const address of location.hash.slice(1).split(",")) {
  const options = { baseUrl: `http://${address}` };
  const report = await call(schema, createConnectTransport(options), createGrpcWebTransport(options)).catch(String);
  await fetch("/report", { headers: { report }, cache: "no-store" });
}
