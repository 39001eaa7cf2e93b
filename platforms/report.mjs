// Prints the hash report of the WebAssembly module whose path is the first argument.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const offset = instance.exports.build_report_c_string() >>> 0;
const bytes = new Uint8Array(instance.exports.memory.buffer, offset);
process.stdout.write(bytes.subarray(0, bytes.indexOf(0)));
