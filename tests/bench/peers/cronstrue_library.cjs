// Times cronstrue's descriptions, after a warm-up. See speed.py for the protocol.
const cronstrue = require("cronstrue");
const texts = require("node:fs").readFileSync(process.argv[3], "utf8").trim().split("\n");

/** @param {number} seconds @returns {number} nanoseconds a description */
function measure(seconds) {
  const start = process.cpuUsage();
  const elapsed = () => (process.cpuUsage(start).user + process.cpuUsage(start).system) * 1000;
  let calls = 0;
  for (; elapsed() < seconds * 1e9; calls += texts.length) texts.forEach((text) => cronstrue.toString(text));
  return elapsed() / calls;
}

measure(1);
console.log(measure(0.2));
