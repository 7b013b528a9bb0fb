import readline from "readline";
import { upTo } from "./lib/sums";

const lines: Line[] = [];
const reader: readline.Interface = readline.createInterface({ input: process.stdin });
reader.on("line", (line) => lines.push(line)).on("close", () => console.log(`${upTo(+lines[0])}\n${lines[1]} é`));
