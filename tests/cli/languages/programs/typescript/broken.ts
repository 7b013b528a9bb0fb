console.log("ran");
const n: number = oops;
