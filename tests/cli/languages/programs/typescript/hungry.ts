const all: number[][] = [];
for (let i = 0; i < 1000; i++) all.push(new Array(125000).fill(i + 0.5));
