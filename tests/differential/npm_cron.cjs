// Answers questions about npm's cron. See compare.py for the protocol.
const { CronTime } = require("cron");

/** @param {string} question @returns {string} */
function answer(question) {
  const [expression, zone, after, count] = question.split("\t");
  if (!CronTime.validateCronExpression(expression).valid) return "refused";
  const schedule = new CronTime(expression, zone);
  const times = [];
  try {
    for (let at = new Date(after * 1000); times.length < count; times.push(at / 1000)) {
      at = schedule.getNextDateFrom(at, zone).toJSDate();
    }
  } catch {
    // It throws when it finds no time within 8 years of today.
  }
  return times.join(" ");
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => console.log(answer(line)));
