declare var require: any;
const lines: string[] = require("fs").readFileSync(0, "utf8").split("\n");
const sum = (n: number): number => (n === 0 ? 0 : n + sum(n - 1));
console.log(`${sum(+lines[0])}\n${lines[1]} é`);
