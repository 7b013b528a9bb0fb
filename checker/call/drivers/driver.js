// Serves calls of a JavaScript function; checker/call/wire.h gives the form.
'use strict';

const fs = require('fs');

const MOST_NESTING = 100;
const MOST_VALUES = 2000000;
const MOST_TEXT = 64 << 20;
const [FUNCTION, FILE, COPY, RESULT_TYPE] = fs.readFileSync(`${__dirname}/gavel_call.txt`, 'utf8').split('\n');
// JavaScript cannot tell 2.0 from 2, or a node from a dict with the same keys, so the signature does.
const FLOATS = RESULT_TYPE.includes('float');
const DICTS = RESULT_TYPE.includes('dict');
const exit = process.exit.bind(process);

/** A reply of the kind "unusable" or "malformed". */
class Failure {
    /** @param {string} kind @param {string} reason */
    constructor(kind, reason) {
        this.kind = kind;
        this.reason = reason;
    }
}

/** @constructor @param {unknown} [val] @param {unknown} [next] */
function ListNode(val = 0, next = null) {
    this.val = val;
    this.next = next;
}

/** @constructor @param {unknown} [val] @param {unknown} [left] @param {unknown} [right] */
function TreeNode(val = 0, left = null, right = null) {
    this.val = val;
    this.left = left;
    this.right = right;
}

/**
 * Evaluates a name in the submission's scope.
 * @type {(name: string) => any}
 */
let see = () => undefined;

/** @param {string} name @returns {any} */
function own(name) {
    try {
        return see(name);
    } catch (absent) {
        return undefined;
    }
}

const chunk = Buffer.alloc(1 << 16);
let chunkSize = 0;
let chunkAt = 0;

/** @returns {number} */
function readByte() {
    if (chunkAt === chunkSize) {
        chunkSize = fs.readSync(3, chunk);
        chunkAt = 0;
        if (chunkSize === 0) exit(0);
    }
    return chunk[chunkAt++];
}

/** @param {string} end @returns {string} */
function readUntil(end) {
    let text = '';
    for (let byte = readByte(); byte !== end.charCodeAt(0); byte = readByte()) text += String.fromCharCode(byte);
    return text;
}

/** @typedef {{letter: string, text: string, bytes?: Uint8Array, items: (Token | number)[]}} Token */
/** @type {Token[]} */
const NO_ITEMS = [];
/** Whether the request has an integer that a Number cannot hold. */
let needsBigInt = false;

/**
 * A safe integer stands for itself, as most values are such.
 * @returns {Token | number}
 */
function read() {
    const letter = String.fromCharCode(readByte());
    if ('syo'.includes(letter)) {
        const bytes = Buffer.alloc(Number(readUntil(':')));
        for (let at = 0; at < bytes.length; ++at) bytes[at] = readByte();
        readByte();
        return {letter, text: bytes.toString(), bytes: letter === 'y' ? bytes : undefined, items: NO_ITEMS};
    }
    const text = readUntil(' ');
    if (letter === 'i' && Number.isSafeInteger(Number(text))) return Number(text);
    needsBigInt = needsBigInt || letter === 'i';
    if ('nbif'.includes(letter)) return {letter, text, items: NO_ITEMS};
    return {letter, text, items: Array.from({length: Number(text) * (letter === 'd' ? 2 : 1)}, read)};
}

/**
 * A list is a tree whose nodes have one child.
 * @param {unknown[]} items @param {string} type @param {string[]} links
 */
function makeNodes(items, type, links) {
    const Node = own(type) || (type === 'ListNode' ? ListNode : TreeNode);
    /** @type {any[]} */
    const nodes = [];
    items.forEach((item, at) => {
        if (item === null && links.length === 2) return;
        const node = new Node(item);
        node.val = item;
        for (const link of links) node[link] = null;
        if (at > 0) nodes[Math.floor((at - 1) / links.length)][links[(at - 1) % links.length]] = node;
        nodes.push(node);
    });
    return nodes.length > 0 ? nodes[0] : null;
}

/**
 * If one integer must be a BigInt then all are, since the two kinds do not mix.
 * @param {Token | number} token @returns {any}
 */
function make(token) {
    if (typeof token === 'number') return needsBigInt ? BigInt(token) : token;
    const {letter, text} = token;
    if (letter === 'n') return null;
    if (letter === 'b') return text === '1';
    if (letter === 'i') return BigInt(text);
    if (letter === 'f') return Number(text.replace('inf', 'Infinity'));
    if ('syo'.includes(letter)) return token.bytes || text;
    const items = token.items.map(make);
    if (letter === 'L') return makeNodes(items, 'ListNode', ['next']);
    if (letter === 'T') return makeNodes(items, 'TreeNode', ['left', 'right']);
    if (letter === 'e') return new Set(items);
    if (letter !== 'd') return items;
    const entries = new Map(Array.from({length: items.length / 2}, (_, at) => [items[2 * at], items[2 * at + 1]]));
    return [...entries.keys()].every(key => typeof key === 'string') ? Object.fromEntries(entries) : entries;
}

/** @param {string} letter @param {string} text @returns {string} */
function textToken(letter, text) {
    return `${letter}${Buffer.byteLength(text)}:${text} `;
}

/** @param {number} number @returns {string} */
function numberToken(number) {
    if (Number.isInteger(number) && !FLOATS) return `i${BigInt(number)} `;
    return `f${Object.is(number, -0) ? '-0' : String(number).replace('NaN', 'nan').replace('Infinity', 'inf')} `;
}

/**
 * In level order.
 * @param {any} root @param {string[]} links @returns {unknown[]}
 */
function nodeValues(root, links) {
    const queue = [root];
    let count = 0;  // up to the last node
    for (let at = 0; at < queue.length; ++at) {
        const node = queue[at];
        if (node === null || node === undefined) continue;
        count = at + 1;
        if (links.length === 1 && at > 0 && node === queue[at >> 1]) {
            throw new Failure('malformed', 'the linked list has a cycle');
        }
        if (count > MOST_VALUES) throw new Failure('malformed', 'the tree has a cycle, or more than 2,000,000 values');
        for (const link of links) queue.push(node[link]);
    }
    return queue.slice(0, count).map(node => node === null || node === undefined ? null : node.val);
}

/**
 * The letter and the items of an object; none if it is no data.
 * @param {any} value @returns {[string, any[]] | null}
 */
function itemsOf(value) {
    if (Array.isArray(value)) return ['l', value];
    if (ArrayBuffer.isView(value)) return ['l', Array.from(/** @type {Uint8Array} */ (value))];
    if (value instanceof Set) return ['e', [...value]];
    if (value instanceof Map) return ['d', [...value].flat()];
    /** @param {string} link */
    const links = link => link in value && (value[link] === undefined || typeof value[link] === 'object');
    const isPlain = [null, Object.prototype].includes(Object.getPrototypeOf(value));
    if ('val' in value && !(isPlain && DICTS)) {
        if (links('left') && links('right')) return ['T', nodeValues(value, ['left', 'right'])];
        if (links('next')) return ['L', nodeValues(value, ['next'])];
    }
    return isPlain ? ['d', Object.entries(value).flat()] : null;
}

/** @param {unknown} result @param {number} top the depth at which it starts @returns {string} */
function wireText(result, top) {
    /** @type {string[]} */
    const parts = [];
    let text = '';
    let values = 0;
    let size = 0;
    /** @param {any} value @param {number} depth */
    const put = (value, depth) => {
        if (depth > MOST_NESTING) throw new Failure('malformed', 'the result has a cycle, or is nested over 100 deep');
        if (++values > MOST_VALUES) throw new Failure('malformed', 'the result has more than 2,000,000 values');
        if (text.length > 1 << 14) {
            // A long chain of joined strings takes many times the memory of its text.
            size += text.length;
            parts.push(Buffer.from(text).toString());
            text = '';
            if (size > MOST_TEXT) throw new Failure('malformed', 'the result is larger than 64 MiB');
        }
        const [letter, items] = (typeof value === 'object' && value !== null && itemsOf(value)) || ['', NO_ITEMS];
        if (value === null || value === undefined) text += 'n ';
        else if (typeof value === 'boolean') text += value ? 'b1 ' : 'b0 ';
        else if (typeof value === 'bigint') text += `i${value} `;
        else if (typeof value === 'number') text += numberToken(value);
        else if (typeof value === 'string') text += textToken(/\p{Surrogate}/u.test(value) ? 'o' : 's', value);
        else if (letter) text += `${letter}${letter === 'd' ? items.length / 2 : items.length} `;
        else text += textToken('o', Object.prototype.toString.call(value));
        for (const item of items) put(item, depth + 1);
    };
    put(result, top);
    return parts.join('') + text;
}

/** @param {unknown} error @returns {string} */
function raised(error) {
    const {name, message, stack} = error instanceof Error ? error : {name: typeof error, message: error, stack: ''};
    const trace = String(stack).split('\n')
        .filter(line => /^\s+at /.test(line) && line.includes(`${__dirname}/`) && !line.includes(__filename))
        .slice(0, 10)
        .map(line => line.trim().replace('file://', '').replace(`${__dirname}/`, '').replace(COPY, FILE))
        .map(line => `  ${line.replace(/:\d+(\)?)$/, '$1')}\n`);
    const parts = [name, message, trace.join('')];
    return `raised ${parts.map(part => textToken('s', String(part).slice(0, 4000))).join('')}`;
}

/**
 * Gives the function and the object to call it on.
 * @param {any} exported @param {unknown} builtIn
 */
function find(exported, builtIn) {
    const Solution = own('Solution') || exported.Solution;
    const free = own(FUNCTION) === builtIn ? null : {[FUNCTION]: own(FUNCTION)};
    for (const owner of [typeof Solution === 'function' ? new Solution() : null, Solution, free, exported]) {
        if (!owner || typeof owner[FUNCTION] !== 'function') continue;
        return [owner[FUNCTION], owner === free ? undefined : owner];
    }
    throw new Failure('unusable', `there is no function named ${FUNCTION}`);
}

/** @param {Function} target @param {unknown} owner @param {unknown[]} given @returns {unknown} */
function call(target, owner, given) {
    const wrongNumber = new Failure('unusable',
        `wrong number of arguments: ${FUNCTION} takes ${target.length}, but the test gives ${given.length}`);
    // Its length leaves out defaults and rest parameters.
    const takesMore = /^[^)]*(=[^>]|\.\.\.)|\barguments\b|\[native code\]/;
    if (target.length < given.length && !takesMore.test(String(target))) throw wrongNumber;
    if (target.length <= given.length) return target.apply(owner, given);
    // A last parameter may be meant to be left out, as a memo is. That shows only by trying.
    try {
        const result = target.apply(owner, given);
        if (result !== undefined && !Number.isNaN(result)) return result;
    } catch (error) {
        throw wrongNumber;
    }
    throw wrongNumber;
}

async function serve() {
    const builtIn = Reflect.get(globalThis, FUNCTION);
    Object.assign(globalThis, {ListNode, TreeNode, gavelSees: (/** @type {typeof see} */ scope) => { see = scope; }});
    let exported = {};
    let loadError = null;
    // A submission's own main finds no input, and may fail or exit. Its functions are still there.
    process.exit = () => { throw new Error('process.exit() is called before the function is defined'); };
    try {
        const path = `${__dirname}/${COPY}`;
        exported = (COPY.endsWith('.mjs') ? await import(path) : require(path)) || {};
    } catch (error) {
        loadError = error;
    }
    process.exit = exit;
    for (;;) {
        const wantsArguments = readUntil(' ') === 'call+';
        needsBigInt = false;
        const given = make(read());
        readUntil('\n');
        let reply = '';
        let found = null;
        try {
            found = find(exported, builtIn);
            const result = call(found[0], found[1], given);
            reply = `returned ${wireText(result, 0)}${wantsArguments ? wireText(given, -1) : ''}`;
        } catch (error) {
            if (!found && loadError) reply = raised(loadError);
            else reply = error instanceof Failure ? `${error.kind} ${textToken('s', error.reason)}` : raised(error);
        }
        const bytes = Buffer.from(`${reply}\n`);
        for (let at = 0; at < bytes.length;) at += fs.writeSync(4, bytes, at);
    }
}

serve();
