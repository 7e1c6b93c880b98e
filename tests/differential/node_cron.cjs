// Answers questions about node-cron. See compare.py for the protocol.
const cron = require("node-cron");

/** @param {string} question @returns {string} */
function answer(question) {
  const [expression, timezone, after, count] = question.split("\t");
  if (!cron.validate(expression)) return "refused";
  const task = cron.createTask(expression, () => {}, { timezone });
  const times = [];
  try {
    for (let at = new Date(after * 1000); times.length < count; times.push(at / 1000)) {
      at = task.timeMatcher.getNextMatch(at);
    }
  } catch {
    // It throws when it finds no time within 100 years.
  }
  task.destroy();
  return times.join(" ");
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => console.log(answer(line)));
