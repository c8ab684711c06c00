// Run by Node: calls a user's JavaScript for each task on stdin. workers.py describes the exchange.
const { spawnSync } = require("node:child_process");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const { createInterface } = require("node:readline");
const { pathToFileURL } = require("node:url");
const { Worker } = require("node:worker_threads");

const write = process.stdout.write.bind(process.stdout);
const { parse, stringify } = JSON;
let imports = 0;

// An expression, one line of statements that ends in an expression, or a function's body.
function compiled(text) {
  const code = text.trim().replace(/;+$/, "");
  const bodies = [`return (${code}\n)`];
  if (/^(const|let|var)\s.*$/.test(code)) {
    for (const { index } of [...code.matchAll(/;/g)].reverse()) {
      bodies.push(`${code.slice(0, index)}; return (${code.slice(index + 1)}\n)`);
    }
  }
  for (const body of bodies) {
    try {
      return new Function("output", "context", body);
    } catch {}
  }
  return new Function("output", "context", text);
}

// The file is run anew, so that no variable holds anything of an earlier case.
async function exported(file, name) {
  const module = await import(`${pathToFileURL(file)}?${imports++}`);
  const choices = name ? [module[name], module.default?.[name]] : [module.default, module.default?.default];
  const found = choices.find((each) => typeof each === "function");
  if (!found) throw new Error(`${file} exports no function ${name ? `named ${name}` : "by default"}`);
  return found;
}

function parsed({ file, code }) {
  if (!file) return void compiled(code);
  const { status, stderr } = spawnSync(process.execPath, ["--check", file], { encoding: "utf8" });
  if (status) throw stderr.match(/^\w*Error.*/m)?.[0] ?? stderr;
}

async function answer(task) {
  let run, missed;
  // Read as undefined, a part of promptfoo's context that Assay lacks could decide the result.
  for (const name of task.lacks ?? []) {
    Object.defineProperty(task.context, name, { get: () => void (missed = name) });
  }
  try {
    if (task.parse_only) return stringify({ value: parsed(task) });
    run = task.file ? await exported(task.file, task.function) : compiled(task.code);
    const value = await run(task.output, task.context);
    // Half an emoji, which slice() can leave, is not valid text.
    if (!missed) return stringify({ value }, (_, each) => (typeof each === "string" ? `${Buffer.from(each)}` : each));
  } catch (error) {
    if (!missed) return stringify({ error: `${Buffer.from(String(error))}`, try_new_process: !run && !task.parse_only });
  }
  return stringify({ error: `a read of context.${missed}, which Assay does not give` });
}

// Only installed packages stay loaded, since they are what is slow to load.
async function restoring(work) {
  const [names, folder, variables] = [new Set(Reflect.ownKeys(globalThis)), process.cwd(), { ...process.env }];
  const result = await work();
  for (const name of Object.keys(globalThis)) if (!names.has(name)) delete globalThis[name];
  for (const file of Object.keys(require.cache)) if (!file.includes("node_modules")) delete require.cache[file];
  for (const name of Object.keys(process.env)) if (!(name in variables)) delete process.env[name];
  for (const [name, value] of Object.entries(variables)) if (process.env[name] !== value) process.env[name] = value;
  process.chdir(folder);
  return result;
}

async function main() {
  // Assay may be killed while a function hangs, which only another thread can notice.
  const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(0, "SIGKILL"), 500)`;
  new Worker(watch, { eval: true }).unref();
  // This is how promptfoo's inline code loads a module.
  process.mainModule = { require: createRequire(join(process.cwd(), "check.js")) };
  for await (const line of createInterface({ input: process.stdin })) {
    const task = parse(line);
    write(`\n${task.mark}${await restoring(() => answer(task))}\n`);
  }
  process.exit();
}

main();
