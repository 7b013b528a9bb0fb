import * as fs from "fs";
import { EOL } from "node:os";

class Node { constructor(public value: bigint) {} }
const name = fs.readFileSync("/dev/stdin", "utf8").split("\n");
const [n] = [...new Set(name.slice(0, 1).map(Number))].sort((a, b) => a - b);
fs.writeSync(1, `${new Node(BigInt((n * (n + 1)) / 2)).value}${EOL}`);
if (require.main === module) process.stdout.write(Buffer.from(`${name[1]} é\n`));
