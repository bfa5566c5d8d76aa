// Prints the word of each expression on standard input, then its value.
const word = require("./v8.node");

for (const line of require("fs").readFileSync(0, "utf8").trim().split("\n")) {
  const value = (0, eval)(line);
  console.log(word(value).toString(16).padStart(16, "0"), Object.is(value, -0) ? "-0.0" : `${value}`);
}
