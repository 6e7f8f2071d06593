// The app that the README's first example imagines.
import { createServer } from "node:http";
import process from "node:process";
import { URLSearchParams } from "node:url";
import { parseArgs } from "node:util";

const { values } = parseArgs({ options: { host: { type: "string" }, port: { type: "string" } } });

createServer((request, response) => {
  const title = new URLSearchParams(request.url.split("?")[1]).get("title");
  const item = title ? `<li><a href="/">${title.replaceAll("<", "&lt;")}</a></li>` : "";
  response.setHeader("content-type", "text/html");
  response.end(`<form><label>Title <input name="title"></label><button>Create</button></form>
    <ul aria-label="Projects">${item}</ul>`);
}).listen(Number(values.port ?? process.env.PORT), values.host ?? "127.0.0.1");
