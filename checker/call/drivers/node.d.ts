// The little of Node that driver.js uses, for the type check. Node's own types come only with some builds of it.
declare const __dirname: string;
declare const __filename: string;
declare const process: {exit(status: number): never};
declare function require(name: string): any;

interface Bytes extends Uint8Array {
    toString(): string;
}
declare const Buffer: {alloc(size: number): Bytes; from(text: string): Bytes; byteLength(text: string): number};

declare module 'fs' {
    function readFileSync(path: string, encoding: string): string;
    function readSync(descriptor: number, to: Uint8Array): number;
    function writeSync(descriptor: number, from: Uint8Array, offset: number): number;
}
