// Prints the CPU seconds that wtf_wikipedia takes to parse pages that are already in memory.
// Usage: node wtf_parse.js PAGES.jsonl
const wtf = require("wtf_wikipedia");
const lines = require("node:readline").createInterface({
  input: require("node:fs").createReadStream(process.argv[2]),
});
const pages = [];
lines.on("line", (line) => pages.push(JSON.parse(line)));
lines.on("close", () => {
  const start = process.cpuUsage();
  for (const text of pages) {
    try {
      wtf(text).infoboxes().map((box) => box.json());
    } catch {
      // A page that it fails on still counts for the time spent.
    }
  }
  const { user, system } = process.cpuUsage(start);
  console.log((user + system) / 1e6);
});
